//! Faults as a user of the library meets them.

use alizarin::glam::{Affine3A, UVec2, Vec2, Vec3};
use alizarin::image::Rgb32FImage;
use alizarin::scene::{Material, Mesh, Scene};
use alizarin::{Error, Options, Renderer, Validation};
use imitation::Imitating;

use super::alone;
use crate::support::alizarin;

/// Any validation message fails the test, teardown included.
pub fn with_renderer(test: impl FnOnce(&mut Renderer)) {
    let validation = Validation::default();
    let options = Options { validation: Some(validation.clone()), ..Options::default() };
    test(&mut Renderer::offscreen(UVec2::new(32, 18), &options).unwrap());
    assert_eq!(validation.messages(), [""; 0]);
}

fn floor() -> Scene {
    let mut scene = Scene::default();
    let material = Material::dielectric(Vec3::X, 0.2);
    scene.add_object(Mesh::plane(Vec2::splat(40.0)), material, Affine3A::from_translation(Vec3::NEG_Y));
    scene
}

fn picture(renderer: &mut Renderer, scene: &Scene) -> Result<Rgb32FImage, Error> {
    renderer.render(scene).and_then(|()| renderer.capture_linear())
}

#[test]
fn the_frame_after_a_failure_is_like_the_first() {
    let faults = "lost@surfaces:2 failed-submission@world:4";
    alone("device::offscreen::the_frame_after_a_failure_is_like_the_first", faults, || {
        with_renderer(|renderer| {
            let scene = floor();
            let first = picture(renderer, &scene).unwrap();
            assert_eq!(picture(renderer, &scene), Err(Error::DeviceLost { last_pass: "surfaces".into() }));
            assert_eq!((renderer.capture(), renderer.gpu_memory()), (Err(Error::NothingRendered), 0));
            assert!(picture(renderer, &scene).unwrap() == first);

            assert!(matches!(renderer.render(&scene), Err(Error::OutOfMemory(_))));
            assert!(picture(renderer, &scene).unwrap() == first);

            renderer.resize(UVec2::ZERO).unwrap();
            assert_eq!(picture(renderer, &scene), Err(Error::NothingRendered));
            renderer.resize(first.dimensions().into()).unwrap();
            assert!(picture(renderer, &scene).unwrap() == first);
        });
    });
}

#[test]
fn any_allocation_may_fail() {
    alone("device::offscreen::any_allocation_may_fail", "scarce=1@world:2", || {
        with_renderer(|renderer| {
            let first = picture(renderer, &floor()).unwrap();
            let (scene, mut refusals) = (floor(), Vec::new());
            // Each failure frees everything, and the next comes one allocation later.
            let last = loop {
                match renderer.render(&scene) {
                    Ok(()) => break renderer.capture_linear(),
                    Err(Error::OutOfMemory(what)) => refusals.push(what),
                    Err(other) => panic!("{other}"),
                }
            };
            // Which may leave the capture's own buffer to fail.
            assert!(last.or_else(|_| renderer.capture_linear()).unwrap() == first);
            assert!(refusals.len() > 50 && refusals.iter().any(|what| what == "depth"), "{refusals:?}");
            println!("{} allocations failed in turn", refusals.len());
        });
    });
}

#[test]
fn a_crowd_allocates_and_compiles_nothing() {
    let home = tempfile::tempdir().unwrap();
    let mut crowd =
        alizarin(home.path(), "replay capture crowd --modes rtx --ticks 90 --history 30 --size 64x36 --out a");
    let output = crowd.with_faults("late-pipelines@world:2 no-allocations@world:8").output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    // The capture's own buffer is the first thing to be refused.
    assert!(log.contains("out of GPU memory while making a capture") && !log.contains("late-pipelines"), "{log}");
}
