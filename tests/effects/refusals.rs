use alizarin::glam::{UVec2, Vec2, Vec3};
use alizarin::scene::effects::*;
use alizarin::scene::{Scene, Store, Texture};

use crate::common::{on_both_tracers, render};

#[test]
fn a_bad_stamp_or_smoke_event_is_named_and_left_out() {
    let (mut ground, mut smoke) = (Ground::new(Vec2::ZERO, 4.0), Smoke::new(Vec3::ZERO, 4.0));
    let pool = Stamp::new(Deposit::Pool, Vec2::ZERO, 1.0);
    let texture =
        Store::default().add(Texture { name: String::new(), size: UVec2::ONE, pixels: vec![[0; 4]], srgb: true });
    for (outcome, expected) in [
        (ground.stamp(f64::NAN, pool), "a stamp: its time holds NaN"),
        (ground.stamp(0.0, Stamp { amount: 2.0, ..pool }), "its amount holds 2"),
        (ground.stamp(0.0, Stamp { direction: Vec2::ZERO, ..pool }), "points nowhere"),
        (ground.stamp(0.0, Stamp { deposit: Deposit::Remains { texture, tint: Vec3::ONE }, ..pool }), "its texture"),
        (smoke.add(0.0, SmokeEvent::Blast { center: Vec2::NAN, radius: 1.0, speed: 1.0 }), "its position holds NaN"),
        (smoke.add(0.0, SmokeEvent::Blast { center: Vec2::ZERO, radius: -1.0, speed: 1.0 }), "its radius holds -1"),
    ] {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!(ground.stamp_count(), 0);
}

#[test]
fn a_bad_effect_fails_its_frame_by_name_and_empty_ones_draw_nothing_odd() {
    fn ball(radius: f32) -> Glow {
        Glow::new(GlowShape::Ball { center: Vec3::ZERO, radius }, Vec3::ONE)
    }
    type Damage = fn(&mut Effects);
    let cases: [(Damage, &str); 5] = [
        (|effects| effects.clock = f64::INFINITY, "the effects' clock"),
        (|effects| effects.glows = vec![ball(1.0), ball(f32::NAN)], "glow 1: its radius holds NaN"),
        (|effects| effects.ground.insert(Ground::new(Vec2::ZERO, 1.0)).resolution = 1 << 20, "its resolution"),
        (|effects| effects.smoke = Some(Smoke::new(Vec3::ZERO, 0.0)), "the smoke: its size"),
        (
            |effects| {
                let wall = SmokeWall { from: Vec2::ZERO, to: Vec2::INFINITY, radius: 1.0 };
                effects.smoke.insert(Smoke::new(Vec3::ZERO, 1.0)).walls.push(wall);
            },
            "smoke wall 0: its position",
        ),
    ];
    on_both_tracers(UVec2::splat(9), |renderer| {
        for (damage, expected) in cases {
            let mut scene = Scene::default();
            damage(&mut scene.effects);
            let message = renderer.render(&scene).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
        // No size at all, and on the camera itself.
        let mut scene = crate::common::dark_scene_from_above(1.0);
        let (center, radius) = (scene.camera.position, 0.0);
        let shapes = [
            GlowShape::Beam { tail: center, head: center, radius, tail_brightness: 0.0, head_radius: 0.0 },
            GlowShape::Arc { from: center, to: center, radius, seed: 0 },
            GlowShape::Ring { center, axis: Vec3::X, radius, width: 0.0 },
            GlowShape::Dome { center, direction: Vec3::Y, radius },
            GlowShape::Bubble { center, radius },
            GlowShape::Flame { center, radius, age: 1.0, seed: 0 },
        ];
        scene.effects.glows.extend(shapes.map(|shape| Glow::new(shape, Vec3::ONE)));
        scene.effects.pressure_fronts.push(PressureFront {
            center,
            axis: Vec3::Y,
            radius,
            width: 0.0,
            displacement: 1.0,
        });
        assert!(render(renderer, &scene, 1).mean().max_element() < 0.01);
    });
}
