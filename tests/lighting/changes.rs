//! Whatever a program does to a scene, the next frame is right or an error says why not.

use alizarin::glam::{Affine3A, UVec2, Vec2, Vec3, Vec4};
use alizarin::scene::{Environment, Light, Material, Mesh, MorphTarget, Pose, Scene};
use alizarin::{DebugView, Error, Mode, Preset};

use crate::common::{assert_near, on_both_tracers, render};
use crate::{SIZE, add_box, floor, room, slanted_sun};

const LEFT: Vec2 = Vec2::new(0.0, -0.5);
const RIGHT: Vec2 = Vec2::new(0.0, 0.5);

#[test]
fn an_empty_scene_shows_its_background() {
    let scene = Scene { environment: Environment::Uniform(Vec3::new(0.2, 0.4, 0.6)), ..Scene::default() };
    on_both_tracers(SIZE, |renderer| assert_near(render(renderer, &scene, 1).mean(), Vec3::new(0.2, 0.4, 0.6), 0.01));
}

#[test]
fn a_shadow_follows_a_pose_a_deformed_mesh_and_a_removal_on_the_same_frame() {
    on_both_tracers(SIZE, |renderer| {
        let mut scene = floor(1.0);
        scene.lights.add(slanted_sun());
        let mut mesh = Mesh::cuboid(Vec3::splat(0.5));
        (mesh.joints, mesh.joint_weights) =
            (vec![[1, 0, 0, 0]; mesh.positions.len()], vec![Vec4::X; mesh.positions.len()]);
        let body =
            scene.add_object(mesh, Material::matte(Vec3::ZERO), Affine3A::from_translation(Vec3::new(-2.0, 2.0, -0.5)));
        let mut assert_shadow = |scene: &Scene, expected: [bool; 2]| {
            let picture = render(renderer, scene, 1);
            for (place, is_shadowed) in [LEFT, RIGHT].into_iter().zip(expected) {
                assert!((picture.around(place, 0.1).x - f32::from(!is_shadowed)).abs() < 0.05, "{expected:?}");
            }
        };
        assert_shadow(&scene, [true, false]);
        for (shift, expected) in [(1.0, [false, true]), (0.0, [true, false])] {
            let joints = vec![Affine3A::IDENTITY, Affine3A::from_translation(Vec3::Z * shift)];
            scene.instances.get_mut(body).unwrap().pose = Some(Pose { joints, ..Pose::default() });
            assert_shadow(&scene, expected);
        }
        let mesh = scene.instances.get(body).unwrap().mesh;
        scene.meshes.get_mut(mesh).unwrap().positions.iter_mut().for_each(|position| position.z += 1.0);
        assert_shadow(&scene, [false, true]);
        scene.instances.get_mut(body).unwrap().casts_shadow = false;
        assert_shadow(&scene, [false, false]);
        scene.instances.get_mut(body).unwrap().casts_shadow = true;
        assert_shadow(&scene, [false, true]);
        scene.instances.remove(body).unwrap();
        assert_shadow(&scene, [false, false]);
    });
}

#[test]
fn an_edited_material_and_another_scene_show_on_the_next_frame() {
    on_both_tracers(SIZE, |renderer| {
        let mut scenes = [floor(0.2), floor(0.8)];
        scenes.iter_mut().for_each(|scene| _ = scene.lights.add(slanted_sun()));
        assert_near(render(renderer, &scenes[0], 8).mean(), Vec3::splat(0.2), 0.01);
        assert_near(render(renderer, &scenes[1], 1).mean(), Vec3::splat(0.8), 0.01);
        let material = scenes[1].materials.iter().next().unwrap().0;
        *scenes[1].materials.get_mut(material).unwrap() = Material::matte(Vec3::new(0.1, 0.5, 0.9));
        assert_near(render(renderer, &scenes[1], 1).mean(), Vec3::new(0.1, 0.5, 0.9), 0.01);
    });
}

#[test]
fn a_bad_scene_is_refused_by_name_and_the_renderer_carries_on() {
    on_both_tracers(SIZE, |renderer| {
        let mut scene = floor(0.5);
        scene.lights.add(slanted_sun());
        let mut assert_refused = |scene: &Scene, words: &str| match renderer.render(scene) {
            Err(error @ Error::InvalidScene { .. }) => assert!(error.to_string().contains(words), "{error}"),
            other => panic!("expected `{words}`, not {other:?}"),
        };
        let block = add_box(&mut scene, Vec3::NAN, Vec3::ONE, Material::default());
        assert_refused(&scene, "instance #1");
        scene.instances.get_mut(block).unwrap().transform = Affine3A::IDENTITY;
        let mut vast = Mesh::cuboid(Vec3::splat(1e9));
        vast.morph_targets = vec![MorphTarget { positions: vast.positions.clone(), ..MorphTarget::default() }];
        let stretch = Affine3A::from_scale(Vec3::X * 1e9 + 1.0);
        let vast = scene.add_object(vast, Material::default(), stretch);
        assert_refused(&scene, "its place in the world");
        scene.instances.get_mut(vast).unwrap().pose = Some(Pose { morph_weights: vec![1e9], ..Pose::default() });
        assert_refused(&scene, "its pose");
        scene.instances.remove(vast).unwrap();
        scene.meshes.remove(scene.instances.get(block).unwrap().mesh).unwrap();
        assert_refused(&scene, "was removed");
        scene.instances.remove(block).unwrap();
        let broken = scene.meshes.add(Mesh { name: "wing".into(), triangles: vec![[0, 1, 2]], ..Mesh::default() });
        assert_refused(&scene, "`wing`");
        scene.meshes.remove(broken).unwrap();
        let light = scene.lights.add(Light::point(Vec3::Y, Vec3::ONE, f32::INFINITY));
        assert_refused(&scene, "light #1");
        scene.lights.remove(light).unwrap();
        assert_near(render(renderer, &scene, 1).mean(), Vec3::splat(0.5), 0.01);
    });
}

#[test]
fn a_light_inside_a_surface_poisons_no_history() {
    on_both_tracers(SIZE, |renderer| {
        let mut scene = room(2.0);
        scene.lights.add(Light::point(Vec3::Y * 0.5, Vec3::ONE, 1.0));
        let before = render(renderer, &scene, 24).mean();
        let singular = [Vec3::NEG_Y, scene.camera.position]
            .map(|position| scene.lights.add(Light::point(position, Vec3::ONE, 30.0)));
        render(renderer, &scene, 4);
        singular.into_iter().for_each(|light| _ = scene.lights.remove(light));
        assert_near(render(renderer, &scene, 32).mean(), before, 0.1);
    });
}

#[test]
fn every_size_preset_and_switch_draws_the_lit_floor() {
    let mut scene = floor(0.5);
    scene.lights.add(slanted_sun());
    on_both_tracers(SIZE, |renderer| {
        for (size, preset) in
            [UVec2::ONE, UVec2::new(33, 7), UVec2::new(5, 61), SIZE].into_iter().zip(Preset::ALL.into_iter().rev())
        {
            renderer.resize(UVec2::ZERO).unwrap();
            renderer.render(&scene).unwrap();
            assert_eq!(renderer.capture().unwrap_err(), Error::NothingRendered);
            renderer.resize(size).unwrap();
            renderer.settings.apply(preset);
            render(renderer, &scene, 2).pixels().for_each(|(_, light)| assert_near(light, Vec3::splat(0.5), 0.01));
        }
        let changes = [
            "world_scale=0.37",
            "lighting_stride=3",
            "overscan=0.2",
            "shadows=off",
            "gi=off",
            "reflections=off",
            "denoise=off",
            "taa=off",
            "mode=classic",
        ];
        for (name, value) in changes.map(|change| change.split_once('=').unwrap()) {
            renderer.settings.set(name, value).unwrap();
            render(renderer, &scene, 2).pixels().for_each(|(_, light)| assert_near(light, Vec3::splat(0.5), 0.01));
        }
        assert_eq!(renderer.settings.mode, Mode::Classic);
        assert!(renderer.resize(UVec2::splat(100_000)).unwrap_err().to_string().contains("too large"));
    });
}

#[test]
fn each_debug_view_of_the_lighting_shows_something_else() {
    use DebugView::*;
    const VIEWS: [DebugView; 11] =
        [Off, Albedo, Normals, Position, Emissive, Irradiance, Bounces, Specular, Motion, Raw, BvhCost];
    let mut scene = room(3.0);
    scene.lights.add(Light::point(Vec3::Y, Vec3::ONE, 1.0));
    let block = scene.instances.iter().last().unwrap().0;
    scene.instances.get_mut(block).unwrap().glow = Vec3::Z;
    on_both_tracers(SIZE, |renderer| {
        let pictures = VIEWS.map(|view| {
            renderer.settings.debug_view = view;
            render(renderer, &scene, 2)
        });
        for (index, picture) in pictures.iter().enumerate() {
            assert!(!pictures[..index].contains(picture), "{:?}", VIEWS[index]);
        }
    });
}
