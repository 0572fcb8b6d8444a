use alizarin::glam::{Affine3A, UVec2, Vec2, Vec3, vec2, vec3};
use alizarin::scene::effects::{Glow, GlowShape, PressureFront};
use alizarin::scene::{Camera, Material, Mesh};

use crate::common::{assert_near, dark_scene_from_above, on_both_tracers, render};

const SIZE: UVec2 = UVec2::splat(65);
const BLUE: Vec3 = vec3(2.0, 5.0, 40.0);

fn beam(z: f32, radius: f32) -> Glow {
    let (tail, head) = (vec3(-3.0, 1.0, z), vec3(3.0, 1.0, z));
    Glow::new(GlowShape::Beam { tail, head, radius, tail_brightness: 0.0, head_radius: 0.0 }, BLUE)
}

#[test]
fn beams_add_their_light_behind_nothing_and_leave_no_ghost() {
    on_both_tracers(SIZE, |renderer| {
        let mut scene = dark_scene_from_above(8.0);
        let roof = Affine3A::from_translation(vec3(2.0, 4.0, 0.0));
        scene.add_object(Mesh::plane(vec2(1.0, 8.0)), Material::matte(Vec3::ZERO), roof);
        scene.effects.glows = vec![beam(0.0, 0.5)];
        let single = render(renderer, &scene, 1);
        // Half way along, its ramp is at a half.
        assert_near(single.around(Vec2::ZERO, 0.01), BLUE / 2.0, 0.03);
        assert_eq!(single.around(vec2(0.5, 0.0), 0.05), Vec3::ZERO);

        scene.effects.glows = vec![beam(0.0, 0.5); 300];
        // The same jitter as before, so that the roof hides the same pixels.
        renderer.reset_history();
        assert_near(render(renderer, &scene, 1).mean(), single.mean() * 300.0, 0.005);
        scene.effects.glows.clear();
        assert_eq!(render(renderer, &scene, 1).mean(), Vec3::ZERO);

        // A tenth of a pixel wide, on a row of pixels and then between two.
        let [centred, between, wide] = [beam(0.0, 0.012), beam(0.06, 0.012), beam(0.0, 0.12)].map(|glow| {
            scene.effects.glows = vec![glow];
            render(renderer, &scene, 1).mean()
        });
        assert_near(centred, between, 0.1);
        assert_near(centred, wide / 10.0, 0.1);
    });
}

#[test]
fn the_edge_at_which_a_surface_cuts_a_glow_off_is_anti_aliased_and_still() {
    on_both_tracers(UVec2::splat(16), |renderer| {
        let mut scene = dark_scene_from_above(4.0);
        // Its edge runs down the middle of the ninth column of pixels.
        let roof = Affine3A::from_translation(vec3(2.125, 4.0, 0.0));
        scene.add_object(Mesh::plane(Vec2::splat(4.0)), Material::matte(Vec3::ZERO), roof);
        let (tail, head) = (vec3(-3.0, 1.0, 0.0), vec3(3.0, 1.0, 0.0));
        let shape = GlowShape::Beam { tail, head, radius: 0.5, tail_brightness: 1.0, head_radius: 0.0 };
        scene.effects.glows.push(Glow::new(shape, BLUE));
        let mut last = render(renderer, &scene, 20);
        for _ in 0..12 {
            let picture = render(renderer, &scene, 1);
            let [open, edge, hidden] = [7, 8, 9].map(|column| picture.0[(column, 8)][2]);
            assert!((edge / open - 0.5).abs() < 0.2 && hidden < 0.01 * open, "{open}, {edge}, {hidden}");
            assert!(last.difference(&picture) < 0.015, "a frame changed by {}", last.difference(&picture));
            last = picture;
        }
    });
}

#[test]
fn every_shape_shows_from_any_side_and_no_tile_cuts_it() {
    let (center, from, to) = (Vec3::ZERO, vec3(-1.0, 0.0, 0.5), vec3(1.0, 0.3, -0.5));
    let shapes = [
        GlowShape::Ball { center, radius: 0.2 },
        GlowShape::Beam { tail: from, head: to, radius: 0.05, tail_brightness: 0.2, head_radius: 0.15 },
        GlowShape::Arc { from, to, radius: 0.05, seed: 1 },
        GlowShape::Ring { center, axis: Vec3::Y, radius: 1.0, width: 0.6 },
        GlowShape::Dome { center, direction: Vec3::X, radius: 1.0 },
        GlowShape::Bubble { center, radius: 1.0 },
        GlowShape::Flame { center, radius: 1.0, age: 0.2, seed: 1 },
    ];
    on_both_tracers(UVec2::splat(128), |renderer| {
        let mut scene = dark_scene_from_above(8.0);
        let from_above = scene.camera;
        for shape in shapes {
            scene.effects.glows = vec![Glow::new(shape, BLUE)];
            // Moving by whole pixels puts it on other tiles, and must not change its sum.
            let [middle, aside] = [0.0, 13.0 / 16.0].map(|shift| {
                scene.camera = Camera { position: from_above.position + vec3(shift, 0.0, shift), ..from_above };
                render(renderer, &scene, 1).mean()
            });
            assert!(middle.z > 1e-3, "{shape:?}");
            assert_near(aside, middle, 0.005);
            let [ahead, behind] = [center, vec3(0.0, 6.0, 12.0)].map(|target| {
                scene.camera = Camera::looking_at(vec3(0.0, 3.0, 6.0), target);
                render(renderer, &scene, 1).mean().z
            });
            assert!(ahead > 1e-3 && behind == 0.0, "{shape:?}: {ahead} ahead and {behind} behind");
        }
    });
}

#[test]
fn a_pressure_front_moves_only_what_lies_under_its_band() {
    on_both_tracers(SIZE, |renderer| {
        let mut scene = dark_scene_from_above(8.0);
        let mut floor = Mesh::plane(Vec2::splat(8.0));
        floor.colors = floor.positions.iter().map(|at| Vec3::splat(0.5 + at.x / 8.0).extend(1.0)).collect();
        scene.add_object(floor, Material { unlit: true, ..Material::matte(Vec3::ONE) }, Affine3A::IDENTITY);
        renderer.settings.taa = false;
        let calm = render(renderer, &scene, 1);
        let front = PressureFront { center: Vec3::Y * 3.0, axis: Vec3::Y, radius: 2.0, width: 1.0, displacement: 0.4 };
        scene.effects.pressure_fronts.push(front);
        let bent = render(renderer, &scene, 1);
        let mut furthest = 0f32;
        for ((place, before), (_, after)) in calm.pixels().zip(bent.pixels()) {
            // The floor's brightness tells where on it a pixel looks.
            let moved = (after.x - before.x).abs() * 8.0;
            assert!((4.0 * place.length() - 2.0).abs() < 1.0 || moved < 0.01, "{moved} m at {place}");
            furthest = furthest.max(moved);
        }
        assert!((furthest - 0.4).abs() < 0.04, "{furthest}");
    });
}
