//! Blood, smoke and flesh under the scene's lights.

use alizarin::DebugView;
use alizarin::glam::{Affine3A, UVec2, Vec2, Vec3, vec2, vec3};
use alizarin::scene::effects::{Deposit, Flesh, Glow, GlowShape, Ground, Smoke, SmokeEvent, Stamp};
use alizarin::scene::{Camera, Instance, Light, Material, Mesh, Scene};

use crate::common::{Picture, dark_scene_from_above, on_both_tracers, render};

const SIZE: UVec2 = UVec2::splat(48);
const FLESH: Flesh = Flesh { depth: 0.3, heat: 0.0 };

/// A white floor 8 m across, with every effect ready, so that all these tests share their pipelines.
fn yard(toward_sun: Vec3) -> Scene {
    let mut scene = dark_scene_from_above(8.0);
    let floor = Material { ground: true, ..Material::matte(Vec3::splat(0.8)) };
    scene.add_object(Mesh::plane(Vec2::splat(8.0)), floor, Affine3A::IDENTITY);
    scene.materials.add(Material { flesh: FLESH, ..Material::default() });
    scene.lights.add(Light::directional(-toward_sun, Vec3::ONE, 3.0));
    scene.effects.ground = Some(Ground::new(Vec2::ZERO, 8.0));
    scene.effects.ground.as_mut().unwrap().resolution = 96;
    scene.effects.smoke = Some(Smoke::new(Vec3::ZERO, 30.0));
    scene
}

fn stamp(scene: &mut Scene, deposit: Deposit, center: Vec2, radius: f32) {
    scene.effects.ground.as_mut().unwrap().stamp(0.0, Stamp::new(deposit, center, radius)).unwrap();
}

/// Thick, cold smoke over a point, and one step in which it appears.
fn smoulder(scene: &mut Scene, center: Vec2) {
    let puff = SmokeEvent::Puff { center, radius: 1.6, thickness: 8.0, heat: 0.0, lingers: false };
    scene.effects.smoke.as_mut().unwrap().add(0.0, puff).unwrap();
    scene.effects.clock = 0.02;
}

#[test]
fn wet_blood_and_ice_mirror_what_is_over_them_and_dry_blood_does_not() {
    on_both_tracers(SIZE, |renderer| {
        let mut scene = yard(vec3(1.0, 1.0, 0.0));
        stamp(&mut scene, Deposit::Pool, vec2(-2.0, -2.0), 3.0);
        stamp(&mut scene, Deposit::Ice, vec2(2.0, 2.0), 2.5);
        let places = [vec2(-0.5, -0.5), vec2(0.5, 0.5), vec2(0.5, -0.5)];
        let bare = render(renderer, &scene, 4);
        let (blood, floor) = (bare.around(places[0], 0.1), bare.around(places[2], 0.1));
        assert!(blood.x > 10.0 * blood.y && blood.x < 0.3 * floor.x, "{blood} on {floor}");

        // Behind the camera, and giving no light: only a traced reflection can find it.
        let mesh = scene.meshes.add(Mesh::plane(Vec2::splat(60.0)));
        let material = scene.materials.add(Material::matte(Vec3::ZERO));
        let over = Instance::new(mesh, material, Affine3A::from_translation(Vec3::Y * 11.0));
        scene.instances.add(Instance { glow: Vec3::Y * 10.0, casts_shadow: false, ..over });
        let [fresh, dry] = [0.0, 400.0].map(|clock| {
            scene.effects.clock = clock;
            renderer.reset_history();
            let picture = render(renderer, &scene, 10);
            Vec3::from(places.map(|place| picture.around(place, 0.1).y - bare.around(place, 0.1).y))
        });
        // A coat reflects 4% head-on.
        assert!(fresh.abs_diff_eq(vec3(0.4, 0.4, 0.0), 0.12), "{fresh}");
        assert!(dry.abs_diff_eq(vec3(0.0, 0.4, 0.0), 0.12), "{dry}");
    });
}

#[test]
fn on_ground_that_weathers_ice_melts_for_good_and_the_rest_fades_to_stains() {
    on_both_tracers(SIZE, |renderer| {
        let mut scene = yard(vec3(1.0, 1.0, 0.0));
        let marks =
            [(Deposit::Pool, vec2(-0.5, -0.5)), (Deposit::Scorch, vec2(0.5, -0.5)), (Deposit::Ice, Vec2::Y * 0.5)];
        marks.iter().for_each(|&(deposit, place)| stamp(&mut scene, deposit, 4.0 * place, 2.0));
        // What each mark leaves of the floor's green.
        let mut left_at = |scene: &mut Scene, clock, weathers| {
            (scene.effects.clock, scene.effects.ground.as_mut().unwrap().weathers) = (clock, weathers);
            renderer.reset_history();
            let picture = render(renderer, scene, 1);
            Vec3::from(marks.map(|(_, place)| picture.around(place, 0.05).y)) / picture.around(Vec2::splat(0.9), 0.05).y
        };
        let (lasting, young) = (left_at(&mut scene, 300.0, false), left_at(&mut scene, 5.0, true));
        assert!(lasting.max(young).cmplt(vec3(0.1, 0.2, 0.7)).all(), "{lasting} and {young}");
        let old = left_at(&mut scene, 300.0, true);
        assert!(old.cmpgt(vec3(0.35, 0.6, 0.97)).all() && old.x.max(old.y) < 0.9, "{old}");

        let soot = Stamp { amount: 0.7, ..Stamp::new(Deposit::Scorch, Vec2::Y * 2.0, 2.0) };
        scene.effects.ground.as_mut().unwrap().stamp(300.0, soot).unwrap();
        renderer.settings.debug_view = DebugView::Materials;
        assert_eq!(render(renderer, &scene, 1).around(Vec2::Y * 0.5, 0.05), Vec3::ZERO, "the ice came back");
    });
}

#[test]
fn a_pool_mirrors_a_glow_unless_something_is_in_the_way() {
    on_both_tracers(SIZE, |renderer| {
        let mut scene = yard(vec3(1.0, 1.0, 0.0));
        // From 45 degrees up, the image of what is 2 m over the ground lies 2 m nearer than its foot.
        let projection = scene.camera.projection;
        scene.camera = Camera { projection, ..Camera::looking_at(vec3(0.0, 8.0, 8.0), Vec3::ZERO) };
        scene
            .effects
            .glows
            .push(Glow::new(GlowShape::Ball { center: vec3(0.0, 2.0, -2.0), radius: 0.8 }, Vec3::Y * 50.0));
        let mut image_in = |scene: &Scene| render(renderer, scene, 1).around(Vec2::ZERO, 0.03).y;
        stamp(&mut scene, Deposit::Pool, Vec2::ZERO, 3.0);
        let mirrored = image_in(&scene);
        scene.effects.glows[0].reflection_gain = 0.0;
        let unmirrored = image_in(&scene);
        scene.effects.glows[0].reflection_gain = 1.0;
        let screen = Affine3A::from_translation(vec3(0.0, 0.5, -0.7));
        scene.add_object(Mesh::cuboid(vec3(2.0, 1.0, 0.1)), Material::matte(Vec3::ZERO), screen);
        let screened = image_in(&scene);
        assert!((mirrored - unmirrored - 0.04 * 50.0).abs() < 0.2, "{mirrored} against {unmirrored}");
        assert!((screened - unmirrored).abs() < 0.05, "{screened} against {unmirrored}");
    });
}

#[test]
fn smoke_is_lit_is_shadowed_casts_a_shadow_and_shows_a_laser() {
    on_both_tracers(SIZE, |renderer| {
        let mut scene = yard(vec3(2.0, 1.0, 0.0));
        let (tail, head) = (vec3(1.5, 1.0, -4.0), vec3(1.5, 1.0, 4.0));
        let shape = GlowShape::Beam { tail, head, radius: 0.1, tail_brightness: 1.0, head_radius: 0.0 };
        scene.effects.glows.push(Glow { needs_smoke: true, ..Glow::new(shape, Vec3::X * 5.0) });
        smoulder(&mut scene, vec2(1.5, 0.0));
        let (cloud, shadow, open) = (vec2(0.375, 0.0), vec2(-0.15, 0.0), vec2(0.375, 0.8));
        let lit = render(renderer, &scene, 6);
        let [in_cloud, in_shadow, in_the_open] = [cloud, shadow, open].map(|place| lit.around(place, 0.06));
        assert!(in_shadow.y < 0.6 * in_the_open.y, "{in_shadow} beside {in_the_open}");
        assert!(in_cloud.x > in_cloud.y + 1.0 && (in_the_open.x - in_the_open.y).abs() < 0.01);

        renderer.settings.debug_view = DebugView::SmokeLight;
        let sunlit = render(renderer, &scene, 3).around(cloud, 0.1).y;
        let wall = Affine3A::from_translation(Vec3::X * 5.0);
        scene.add_object(Mesh::cuboid(vec3(0.2, 12.0, 8.0)), Material::matte(Vec3::ZERO), wall);
        let shaded = render(renderer, &scene, 10).around(cloud, 0.1).y;
        assert!(sunlit > 0.05 && shaded < 0.25 * sunlit, "{sunlit} in the sun, and {shaded} behind a wall");
    });
}

#[test]
fn thin_flesh_lets_light_through_and_thick_flesh_is_hotter() {
    on_both_tracers(SIZE, |renderer| {
        let mut scene = yard(Vec3::NEG_Y);
        let floor = scene.instances.iter().next().unwrap().0;
        scene.instances.remove(floor).unwrap();
        let material = scene.materials.add(Material { flesh: FLESH, ..Material::matte(Vec3::splat(0.5)) });
        for (x, thickness) in [(-2.0, 0.1), (2.0, 1.5)] {
            let mut slab = Mesh::cuboid(vec3(3.0, thickness, 3.0));
            slab.uvs[1] = vec![Vec2::X * thickness; slab.positions.len()];
            let mesh = scene.meshes.add(slab);
            scene.instances.add(Instance::new(mesh, material, Affine3A::from_translation(Vec3::X * x)));
        }
        let [lit_from_below, thermal] = [0.0, 1.0].map(|heat| {
            scene.materials.get_mut(material).unwrap().flesh.heat = heat;
            renderer.reset_history();
            let picture = render(renderer, &scene, 2);
            [-0.5, 0.5].map(|x| picture.around(vec2(x, 0.0), 0.1))
        });
        let [thin, thick] = lit_from_below;
        assert!(thin.x > 0.1 && thin.x > 1.5 * thin.y && thick.x < 0.01, "{thin} and {thick}");
        let [limb, core] = thermal;
        assert!(limb.z > 5.0 * limb.y && core.y > 0.7 && core.x > 0.9, "{limb} and {core}");
    });
}

#[test]
fn each_of_the_nineteen_debug_views_shows_something_of_its_own() {
    let names = "shaded substrate-normal fluid-normal freshness blood-depth reflections direct direct-unshadowed \
        visibility albedo roughness height materials ambient no-direct smoke-density smoke-heat smoke-flow smoke-light";
    on_both_tracers(SIZE, |renderer| {
        let mut scene = yard(vec3(1.0, 1.0, 0.0));
        scene.ambient.sky = Vec3::splat(0.1);
        stamp(&mut scene, Deposit::Pool, vec2(-2.0, -2.0), 2.0);
        // A pile, to give the ground some height.
        (0..8).for_each(|_| stamp(&mut scene, Deposit::Ice, vec2(-2.0, 2.0), 2.0));
        let ember = SmokeEvent::Puff { center: Vec2::X * 2.0, radius: 1.0, thickness: 1.0, heat: 1.0, lingers: true };
        scene.effects.smoke.as_mut().unwrap().add(0.0, ember).unwrap();
        smoulder(&mut scene, vec2(2.0, 2.0));
        let mut pictures = Vec::new();
        for name in names.split_whitespace() {
            renderer.settings.set("debug_view", name).unwrap();
            let picture = render(renderer, &scene, 1);
            assert!(picture.mean().max_element() > 0.0, "{name} is black");
            let differs = |other: &Picture| picture.0.iter().zip(other.0.iter()).any(|(a, b)| (a - b).abs() > 0.05);
            assert!(pictures.iter().all(differs), "{name} is like another view");
            pictures.push(picture);
        }
    });
}
