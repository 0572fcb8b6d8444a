//! The exhibits that move, and those of light itself.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, Quat, UVec2, Vec2, Vec3, Vec4, vec2, vec3};

use super::super::patterns::ramp;
use super::super::{ALIZARIN, Builder, COPPER, CYCLE, GOLD, SILVER, at, props, scaled};
use crate::scene::shapes::outward;
use crate::scene::{Bounds, FogZone, Instance, Light, LightShape, Material, Mesh, MorphTarget, Pose, Sheen};

impl Builder {
    /// A surface whose points move with the phase.
    fn deforming(&mut self, material: Material, cells: UVec2, point: fn(Vec2, f32) -> Vec3) {
        let shape = move |phase| props::smooth(cells, |uv| point(uv, phase));
        let (mesh, material) = (self.scene.meshes.add(shape(0.0)), self.material(material));
        self.instance(mesh, material, Affine3A::IDENTITY);
        self.animate(move |scene, phase| scene.meshes.get_mut(mesh).map(|mesh| *mesh = shape(phase)));
    }
}

pub fn pool(b: &mut Builder) {
    const SIZE: Vec2 = vec2(6.0, 4.0);
    b.view("pool", [2.6, 1.3, 3.6], [0.0, 0.3, 0.0]);
    let mosaic = b.tiles(SIZE * 4.0, [vec3(0.45, 0.75, 0.8), vec3(0.25, 0.55, 0.68)], 0.4);
    b.object(Mesh::plane(SIZE), mosaic, at(0.0, 0.01, 0.0));
    let stone = Material::dielectric(vec3(0.78, 0.76, 0.72), 0.45);
    for side in [-1.0, 1.0] {
        let (long, short) = (vec3(SIZE.x + 0.6, 0.5, 0.34), vec3(0.34, 0.496, SIZE.y + 0.596));
        b.object(Mesh::rounded_cuboid(long, 0.03), stone.clone(), at(0.0, 0.2, side * (SIZE.y / 2.0 + 0.13)));
        b.object(Mesh::rounded_cuboid(short, 0.03), stone.clone(), at(side * (SIZE.x / 2.0 + 0.128), 0.2, 0.0));
    }
    b.ball(Material::metal(GOLD, 0.08), [-1.2, 0.01, -0.3], 0.62);
    b.ball(Material::dielectric(ALIZARIN, 0.1), [1.4, 0.01, 0.6], 0.34);

    let water = Material { ior: 1.33, ..Material::glass(vec3(0.55, 0.88, 0.9), 1.0) };
    b.deforming(water, UVec2::new(72, 48), |uv, phase| {
        let place = (uv - 0.5) * SIZE;
        let ripples = |source: Vec2, waves_per_metre: f32, beats: f32| {
            let distance = place.distance(source);
            0.011 * (TAU * waves_per_metre * distance - beats * phase).sin() / (1.0 + distance)
        };
        vec3(place.x, 0.34 + ripples(vec2(-1.2, -0.3), 1.5, 18.0) + ripples(vec2(1.4, 0.6), 2.1, 23.0), place.y)
    });
}

/// Blocks drop one by one onto a pyramid and bounce to rest. Later they shrink away, to drop again.
pub fn falling_props(b: &mut Builder) {
    const SIDE: f32 = 0.36;
    const LAYERS: u8 = 4;
    b.view("falling props", [2.4, 1.7, 3.4], [0.0, 0.9, 0.0]);
    let block = b.scene.meshes.add(Mesh::rounded_cuboid(Vec3::splat(SIDE), 0.025));
    let paints = [ALIZARIN, Vec3::splat(0.8), vec3(0.02, 0.12, 0.3)].map(|color| Material::dielectric(color, 0.3));
    let finishes = Vec::from_iter(paints.into_iter().chain([Material::metal(COPPER, 0.25)]).map(|m| b.material(m)));
    let places = (0..LAYERS).flat_map(|layer| {
        let across = LAYERS - layer;
        let offset = move |step: u8| (f32::from(step) - f32::from(across - 1) / 2.0) * SIDE * 1.22;
        (0..across * across).map(move |i| vec3(offset(i % across), (f32::from(layer) + 0.5) * SIDE, offset(i / across)))
    });
    let mut rng = fastrand::Rng::with_seed(5);
    for (order, place) in places.enumerate() {
        let prop = b.instance(block, finishes[rng.usize(..finishes.len())], Affine3A::IDENTITY);
        let (yaw, spin_axis) = (0.3 * rng.f32() - 0.15, outward(rng.f32()));
        b.drive(prop, move |phase| {
            // The cycle starts with most of the pile in place.
            let clock = (phase / TAU * CYCLE + 15.0) % CYCLE;
            let age = clock - 0.55 * order as f32;
            let height = bouncing_height(age.max(0.0));
            let size = ramp(0.0, 0.25, age) * ramp(CYCLE - 0.1, CYCLE - 1.0, clock);
            let rotation = Quat::from_axis_angle(spin_axis, 0.9 * height) * Quat::from_rotation_y(yaw);
            Affine3A::from_rotation_translation(rotation, place + Vec3::Y * height) * scaled(size.max(1e-3))
        });
    }
}

/// The height of something that was dropped `seconds` ago.
fn bouncing_height(seconds: f32) -> f32 {
    const GRAVITY: f32 = 9.8;
    const RESTITUTION: f32 = 0.3;
    // The drop is the second half of a first arc.
    let mut half_arc = 0.75;
    let mut time = seconds + half_arc;
    for _ in 0..4 {
        if time < 2.0 * half_arc {
            return GRAVITY / 2.0 * time * (2.0 * half_arc - time);
        }
        time -= 2.0 * half_arc;
        half_arc *= RESTITUTION;
    }
    0.0
}

/// Arms that share one mesh. Each sways on its own chain of joints, and swells by a morph target.
pub fn anemones(b: &mut Builder) {
    const JOINTS: u16 = 6;
    const BONE: f32 = 0.18;
    let arm = |swelling: f32| {
        props::smooth(UVec2::new(16, 40), move |uv| {
            let radius = 0.07 * uv.y.max(0.0).sqrt() * (1.0 + swelling * (2.5 * TAU * uv.y).sin().powi(2));
            outward(uv.x) * radius + Vec3::Y * (1.0 - uv.y) * BONE * f32::from(JOINTS - 1)
        })
    };
    let (mut mesh, swollen) = (arm(0.0), arm(0.8));
    let offsets = |from: &[Vec3], to: &[Vec3]| to.iter().zip(from).map(|(to, from)| to - from).collect();
    let (positions, normals) = (offsets(&mesh.positions, &swollen.positions), offsets(&mesh.normals, &swollen.normals));
    mesh.morph_targets.push(MorphTarget { positions, normals, tangents: Vec::new() });
    for position in &mesh.positions {
        let along = (position.y / BONE).min(f32::from(JOINTS - 1) - 1e-3);
        mesh.joints.push([along as u16, along as u16 + 1, 0, 0]);
        mesh.joint_weights.push(Vec4::new(1.0 - along.fract(), along.fract(), 0.0, 0.0));
        mesh.colors.push(vec3(0.02, 0.2, 0.3).lerp(vec3(0.95, 0.6, 0.4), (along / 5.0).powi(2)).extend(1.0));
    }

    let (mesh, skin) = (b.scene.meshes.add(mesh), b.material(Material::dielectric(Vec3::ONE, 0.25)));
    for turns in (0..7).map(|index| index as f32 / 7.0) {
        let root = Affine3A::from_rotation_y(TAU * turns) * at(0.18, -0.02, 0.0);
        let arm = b.instance(mesh, skin, root);
        b.animate(move |scene, phase| {
            let joints = (0..JOINTS).map(f32::from).scan(Affine3A::IDENTITY, |chain, joint| {
                let bend = 0.3 * (6.0 * phase + TAU * turns - 0.9 * joint).sin() - 0.16;
                *chain *= at(0.0, joint * BONE, 0.0)
                    * Affine3A::from_rotation_z(bend * joint.min(1.0))
                    * at(0.0, -joint * BONE, 0.0);
                Some(*chain)
            });
            let morph_weights = vec![0.5 + 0.5 * (4.0 * phase + TAU * turns).sin()];
            scene.instances.get_mut(arm)?.pose = Some(Pose { joints: joints.collect(), morph_weights });
            Ok(())
        });
    }
}

pub fn banner(b: &mut Builder) {
    b.object(Mesh::cylinder(0.015, 1.3), Material::metal(GOLD, 0.25), at(-0.7, 0.65, 0.0));
    let sheen = Sheen { color: vec3(0.5, 0.8, 0.9), roughness: 0.35, ..Sheen::default() };
    let silk = Material { sheen, double_sided: true, ..Material::dielectric(vec3(0.02, 0.25, 0.35), 0.4) };
    b.deforming(silk, UVec2::new(40, 16), |uv, phase| {
        let flutter =
            (11.0 * uv.x - 4.0 * uv.y - 14.0 * phase).sin() + 0.35 * (23.0 * uv.x + 3.0 * uv.y - 25.0 * phase).sin();
        vec3(1.45 * uv.x - 0.7, 1.25 - 0.8 * uv.y - 0.2 * uv.x * uv.x, 0.11 * uv.x * flutter)
    });
}

/// A dark alcove that keeps the daylight off an exhibit.
fn booth(b: &mut Builder) {
    let felt = b.material(Material::matte(Vec3::splat(0.06)));
    b.block(felt, [-1.03, 0.0, -0.5], [1.03, 1.75, -0.47]);
    b.block(felt, [-1.03, 1.75, -0.5], [1.03, 1.78, 0.7]);
    for x in [-1.03, 1.0] {
        b.block(felt, [x, 0.0, -0.47], [x + 0.03, 1.75, 0.7]);
    }
}

/// A ring light, a beam and a glowing ball around a white vase. The first two have bodies that cast no shadow.
pub fn lights(b: &mut Builder) {
    booth(b);
    b.object(props::vase(), Material::dielectric(Vec3::splat(0.8), 0.2), scaled(0.7));
    let (center, tail, head) = (b.point([0.0, 0.8, 0.0]), b.point([-0.75, 0.05, 0.2]), b.point([-0.75, 0.95, 0.2]));
    let ring = LightShape::Ring { center, axis: Vec3::Y, ring_radius: 0.4, radius: 0.012 };
    let beam = LightShape::Segment { tail, head, radius: 0.012, tail_brightness: 0.2, head_share: 0.2 };
    let black = b.material(Material::matte(Vec3::ZERO));
    for (shape, body, color) in [
        (ring, Mesh::torus(0.4, 0.012).transformed(at(0.0, 0.8, 0.0)), vec3(0.1, 0.6, 1.0)),
        (beam, Mesh::cylinder(0.012, 0.9).transformed(at(-0.75, 0.5, 0.2)), vec3(1.0, 0.1, 0.5)),
    ] {
        b.scene.lights.add(Light::new(shape, color, 0.8));
        let body = Instance::new(b.scene.meshes.add(body), black, b.origin);
        b.scene.instances.add(Instance { glow: color * 3.0, casts_shadow: false, ..body });
    }
    let ember =
        b.object(Mesh::rounded_cuboid(Vec3::splat(0.1), 0.05), Material::emitter(vec3(60.0, 24.0, 4.0)), b.origin);
    b.drive(ember, |phase| Affine3A::from_rotation_y(4.0 * phase) * at(0.42, 0.25, 0.0));
}

/// A fan turns in a beam of light, in a case of fog.
pub fn fog(b: &mut Builder) {
    booth(b);
    let bounds = Bounds { min: vec3(-0.95, 0.0, -0.45), max: vec3(0.95, 1.7, 0.45) }.transformed(&b.origin);
    b.scene.fog.zones.push(FogZone { bounds, density: 0.4 });
    b.spot([0.0, 1.65, 0.0], [0.0; 3], 0.45, vec3(0.6, 0.8, 1.0), 7.0);
    let blade =
        |index| Mesh::cuboid(vec3(0.7, 0.01, 0.05)).transformed(Affine3A::from_rotation_y(index * FRAC_PI_2 / 2.0));
    let fan = b.object(Mesh::joined([0.0, 1.0, 2.0, 3.0].map(blade)), Material::metal(SILVER, 0.35), b.origin);
    b.drive(fan, |phase| at(0.0, 1.0, 0.0) * Affine3A::from_rotation_y(2.0 * phase));
}
