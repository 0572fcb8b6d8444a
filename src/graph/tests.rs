//! What the graph refuses, what its histories hold, and what shares memory.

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

const NAMES: [&str; 8] = ["a", "b", "c", "d", "e", "f", "g", "h"];

/// Asks for each name in turn, every third as a history, and holds each for that many turns. Unless it is a rehearsal,
/// which has no `number`, it fills each image and checks that nothing has overwritten it.
fn frame_of_holds(graph: &mut Graph, holds: [usize; NAMES.len()], number: Option<u32>) {
    let mut held = Vec::new();
    for turn in 0..2 * NAMES.len() {
        if let Some(name) = NAMES.get(turn) {
            let (size, until) = (Size::fixed(UVec2::new(64, 32 + 16 * turn as u32)), turn + holds[turn]);
            let mark = |number: u32| if number == 0 { 0 } else { number << 8 | turn as u32 };
            let image = if turn % 3 == 1 {
                let history = graph.history(name, Format::R32Uint, size).unwrap();
                held.push((history.previous, number.map(|number| mark(number - 1)), until));
                history.current
            } else {
                graph.image(name, Format::R32Uint, size).unwrap()
            };
            if let Some(number) = number {
                let texels = vec![mark(number); size.extent.element_product() as usize];
                graph.commands.upload_image(&image, bytemuck::cast_slice(&texels)).unwrap();
            }
            held.push((image, number.map(mark), until));
        }
        for (image, mark, _) in held.extract_if(.., |(.., until)| *until == turn) {
            let holds_only = |mark| graph.commands.download_image::<u32>(&image).unwrap().iter().all(|&at| at == mark);
            assert!(mark.is_none_or(holds_only), "{mark:x?} was overwritten, with holds of {holds:?}");
        }
    }
}

fn rehearse_holds(graph: &mut Graph, holds: [usize; NAMES.len()]) {
    graph.release_images();
    let record = |graph: &mut Graph| {
        frame_of_holds(graph, holds, None);
        Ok(())
    };
    graph.rehearse(record).unwrap();
}

#[test]
fn shared_memory_keeps_what_is_held_even_for_longer_than_in_rehearsal() {
    with_graph(false, |graph| {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..12 {
            let rehearsed = NAMES.map(|_| rng.usize(..4));
            rehearse_holds(graph, rehearsed);
            for number in 1..7 {
                let holds = if number < 4 { rehearsed } else { NAMES.map(|_| rng.usize(..NAMES.len())) };
                frame_of_holds(graph, holds, Some(number));
                graph.end_frame(None).unwrap();
            }
        }
    });
}

#[test]
fn images_that_are_never_held_at_once_share_memory() {
    with_graph(false, |graph| {
        let size = Size::fixed(UVec2::splat(512));
        let ask = |graph: &mut Graph, name| graph.image(name, Format::R32Uint, size);
        let (before, one_image) = (graph.gpu().allocated_bytes(), 4 * u64::from(size.extent.element_product()));
        let in_turn = |graph: &mut Graph| NAMES.iter().try_for_each(|name| ask(graph, name).map(drop));
        graph.rehearse(in_turn).unwrap();
        assert!((one_image..2 * one_image).contains(&(graph.gpu().allocated_bytes() - before)));

        let allocations = graph.gpu().made().allocations;
        in_turn(graph).unwrap();
        assert_eq!(graph.gpu().made().allocations, allocations);
        let _together = ["a", "b"].map(|name| ask(graph, name).unwrap());
        assert_eq!(graph.gpu().made().allocations, allocations + 1);
    });
}
