//! How soon the picture answers a change, and that it keeps still without one.

use alizarin::Mode;
use alizarin::glam::{Affine3A, Vec2, Vec3};
use alizarin::scene::{Light, LightShape, Material, Mesh, Scene};

use crate::common::{assert_near, on_both_tracers, render};
use crate::{SIZE, add_box, floor, room, slanted_sun};

/// One that is shaded exactly, and one that is sampled.
fn lamps(position: Vec3, candela: f32) -> [Light; 2] {
    let beam = LightShape::Segment {
        tail: position - Vec3::X * 0.2,
        head: position + Vec3::X * 0.2,
        radius: 0.02,
        tail_brightness: 1.0,
        head_share: 0.0,
    };
    [Light::point(position, Vec3::ONE, candela), Light::new(beam, Vec3::ONE, candela)]
}

/// A checkered floor under a row of dim lamps, so that each history has something to hold on to.
fn dim_floor() -> Scene {
    let mut scene = floor(0.6);
    for index in (0..64).filter(|index| (index + index / 8) % 2 == 0) {
        let center = Vec3::new((index % 8) as f32 - 3.5, 0.004, (index / 8) as f32 - 3.5) * 0.25;
        scene.add_object(
            Mesh::plane(Vec2::splat(0.25)),
            Material::matte(Vec3::splat(0.2)),
            Affine3A::from_translation(center),
        );
    }
    (0..20).for_each(|index| {
        _ = scene.lights.add(Light::point(Vec3::new(index as f32 * 0.2 - 2.0, 1.5, 0.0), Vec3::ONE, 0.05))
    });
    scene
}

#[test]
fn a_switch_from_classic_updates_the_cache_once_a_frame_and_soon_has_its_bounces() {
    on_both_tracers(SIZE, |renderer| {
        let mut scene = room(4.0);
        scene.lights.add(Light::point(Vec3::Y, Vec3::ONE, 5.0));
        let mut after = |mode, frames| {
            renderer.settings.mode = mode;
            let light = render(renderer, &scene, frames).mean();
            (light, renderer.status().passes.iter().filter(|pass| pass.name == "cache-update").count())
        };
        assert!(after(Mode::Rtx, 1).1 > 1, "a first frame fills the cache");
        let (settled, _) = after(Mode::Rtx, 47);
        after(Mode::Classic, 1);
        assert_eq!(after(Mode::Rtx, 1).1, 1);
        assert_near(after(Mode::Rtx, 31).0, settled, 0.06);
    });
}

#[test]
fn a_light_switched_on_gives_nine_tenths_within_two_frames() {
    on_both_tracers(SIZE, |renderer| {
        for lamp in lamps(Vec3::new(0.1, 0.6, 0.0), 1.0) {
            let mut scene = dim_floor();
            let before = render(renderer, &scene, 32).mean().x;
            scene.lights.add(lamp);
            let (early, settled) = (render(renderer, &scene, 2).mean().x, render(renderer, &scene, 32).mean().x);
            assert!(
                settled > 2.0 * before && early - before >= 0.9 * (settled - before),
                "{before}, {early}, {settled}"
            );
        }
    });
}

#[test]
fn a_light_switched_off_leaves_under_a_twentieth_after_twelve_frames() {
    on_both_tracers(SIZE, |renderer| {
        for lamp in lamps(Vec3::new(0.3, 0.9, 0.0), 5.0) {
            let mut scene = room(3.0);
            scene.lights.add(Light::point(Vec3::new(-1.0, 1.0, 1.0), Vec3::ONE, 1.0));
            renderer.reset_history();
            let without = render(renderer, &scene, 32).mean().x;
            let handle = scene.lights.add(lamp);
            let with = render(renderer, &scene, 32).mean().x;
            scene.lights.remove(handle).unwrap();
            let after = render(renderer, &scene, 12).mean().x;
            assert!((after - without).abs() < 0.05 * (with - without), "{without}, {with}, {after}");
        }
    });
}

#[test]
fn a_three_frame_flash_is_seen_and_leaves_no_trail() {
    on_both_tracers(SIZE, |renderer| {
        for lamp in lamps(Vec3::new(0.0, 0.3, 0.0), 0.3) {
            let mut scene = dim_floor();
            let mut near = |scene: &Scene, frames| render(renderer, scene, frames).around(Vec2::ZERO, 0.3).x;
            let before = near(&scene, 32);
            let flash = scene.lights.add(lamp);
            let during = near(&scene, 3);
            scene.lights.remove(flash).unwrap();
            let after = near(&scene, 2);
            assert!(
                during > 3.0 * before && (after - before).abs() < 0.03 * (during - before),
                "{before}, {during}, {after}"
            );
        }
    });
}

#[test]
fn a_moved_shadow_leaves_no_ghost_after_four_frames() {
    let far = Vec3::new(-6.0, 6.0, 0.0);
    let soft_sun = Light { shape: LightShape::Directional { direction: -far, angular_radius: 0.03 }, ..slanted_sun() };
    on_both_tracers(SIZE, |renderer| {
        for light in [slanted_sun(), soft_sun, lamps(far, 300.0)[1]] {
            let mut scene = dim_floor();
            scene.lights.add(light);
            renderer.reset_history();
            let mut near = |scene: &Scene, frames| render(renderer, scene, frames).around(Vec2::ZERO, 0.2);
            let lit = near(&scene, 24);
            // It is out of the picture, and its shadow in the middle.
            let block = add_box(&mut scene, Vec3::new(-2.0, 2.0, 0.0), Vec3::splat(0.5), Material::matte(Vec3::ZERO));
            assert!(near(&scene, 24).x < 0.3 * lit.x);
            scene.instances.get_mut(block).unwrap().transform.translation.z += 0.8;
            assert_near(near(&scene, 4), lit, 0.03);
        }
    });
}

#[test]
fn a_still_picture_does_not_shimmer() {
    let mut scene = room(3.0);
    lamps(Vec3::new(0.3, 0.9, 0.0), 5.0).into_iter().for_each(|lamp| _ = scene.lights.add(lamp));
    on_both_tracers(SIZE * 2, |renderer| {
        let mut last = render(renderer, &scene, 48);
        for _ in 0..4 {
            let next = render(renderer, &scene, 1);
            assert!(last.difference(&next) < 0.003, "a frame changed by {}", last.difference(&next));
            last = next;
        }
    });
}
