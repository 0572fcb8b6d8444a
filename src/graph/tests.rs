//! What the graph refuses, and what its histories hold.

use glam::UVec2;

use super::{Graph, Size};
use crate::gpu::shared::{ExposureConstants, FilterConstants};
use crate::gpu::{Format, Gpu, GpuRequest, Image, Instance, Validation, shaders};

/// Any validation message fails the test, teardown included.
pub fn with_graph(allow_ray_tracing: bool, test: impl FnOnce(&mut Graph)) {
    let validation = Validation::default();
    let request = GpuRequest { allow_ray_tracing, ..GpuRequest::default() };
    let mut graph = Graph::new(&Gpu::new(Instance::new(None, Some(&validation)).unwrap(), &request).unwrap()).unwrap();
    let expected = allow_ray_tracing && imitation::expects_ray_tracing();
    assert_eq!(graph.gpu().traces_rays(), expected, "the tests need a device with ray-tracing pipelines");
    test(&mut graph);
    drop(graph);
    assert_eq!(validation.messages(), [""; 0]);
}

#[test]
fn a_pass_that_does_not_fit_its_shader_is_refused_by_name() {
    with_graph(false, |graph| {
        let [world, exposure] = [Format::Rgba16Float, Format::R32Float]
            .map(|format| Image::new(graph.gpu(), "image", UVec2::ONE, format).unwrap());
        let constants = ExposureConstants { extent: UVec2::ONE, adaptation: 1.0 };
        let mut refusal = |bind: &dyn Fn(&mut Graph) -> crate::error::Result<()>| bind(graph).unwrap_err().to_string();
        fn pass<'a>(graph: &'a mut Graph, world: &'a Image) -> super::Pass<'a> {
            graph.pass("exposure", &shaders::EXPOSURE).read("world", world)
        }
        assert!(
            refusal(&|graph| pass(graph, &world).constants(constants).dispatch(UVec2::ONE))
                .contains("gives no `exposure`")
        );
        assert!(
            refusal(&|graph| pass(graph, &world).read("exposure", &exposure).dispatch(UVec2::ONE))
                .contains("only reads")
        );
        assert!(
            refusal(&|graph| pass(graph, &world).write("exposure", &world).dispatch(UVec2::ONE))
                .contains("as R32Float")
        );
        let wrong = FilterConstants { reach: 1 };
        assert!(
            refusal(&|graph| pass(graph, &world).write("exposure", &exposure).constants(wrong).dispatch(UVec2::ONE))
                .contains("laid out")
        );
    });
}

#[test]
fn a_history_holds_the_last_frame_and_is_otherwise_zero() {
    with_graph(false, |graph| {
        let frame = |graph: &mut Graph, value: u32| {
            let history = graph.history("value", Format::R32Uint, Size::fixed(UVec2::ONE)).unwrap();
            graph.commands.upload_image(&history.current, &value.to_ne_bytes()).unwrap();
            let previous = graph.commands.download_image::<u32>(&history.previous).unwrap()[0];
            graph.end_frame(None).unwrap();
            previous
        };
        assert_eq!([1, 2, 3].map(|value| frame(graph, value)), [0, 1, 2]);
        graph.reset_history();
        assert_eq!([4, 5].map(|value| frame(graph, value)), [0, 4]);
        graph.end_frame(None).unwrap();
        assert_eq!(frame(graph, 6), 0);
    });
}
