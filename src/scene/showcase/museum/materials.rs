//! The exhibits of materials.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, Vec2, Vec3, Vec4, vec2, vec3};

use super::super::patterns::{self, hue, lattice, ramp};
use super::super::{ALIZARIN, Builder, COPPER, GOLD, LAMPLIGHT, SILVER, at, props, scaled};
use crate::scene::{AlphaMode, Anisotropy, Clearcoat, Iridescence, Light, Material, Mesh, Sheen};

/// A rectangle that stands on the origin and faces +Z.
fn upright(width: f32, height: f32) -> Mesh {
    Mesh::plane(vec2(width, height)).transformed(at(0.0, height / 2.0, 0.0) * Affine3A::from_rotation_x(FRAC_PI_2))
}

/// Ruled paper, to be seen through an exhibit and to catch its shadows.
fn backdrop(b: &mut Builder) {
    let ruling = |uv: Vec2| Vec4::splat(0.92 - 0.45 * ramp(0.45, 0.48, (uv - 0.5).abs().max_element()));
    let paper = Material { base_color_texture: b.texture(true, vec2(12.0, 9.0), ruling), ..Material::matte(Vec3::ONE) };
    b.object(upright(1.92, 1.44), Material { double_sided: true, ..paper }, at(0.0, 0.0, -0.45));
}

pub fn metals(b: &mut Builder) {
    let mirror = b.material(Material::metal(SILVER, 0.0));
    b.block(mirror, [-0.9, 0.15, -0.91], [0.9, 2.2, -0.89]);
    for step in 0..5 {
        let share = step as f32 / 4.0;
        b.ball(Material::metal(SILVER.lerp(COPPER, share), 0.7 * share), [1.5 * share - 0.75, 0.0, 0.28], 0.14);
    }
    let knot = b.object(props::knot(), Material::metal(GOLD, 0.15), Affine3A::IDENTITY);
    b.drive(knot, |phase| at(0.0, 0.72, -0.15) * Affine3A::from_rotation_y(2.0 * phase) * scaled(0.5));
}

pub fn coatings(b: &mut Builder) {
    let clearcoat = Clearcoat { factor: 1.0, roughness: 0.03, ..Clearcoat::default() };
    let sheen = Sheen { color: vec3(0.5, 0.6, 1.0), roughness: 0.4, ..Sheen::default() };
    let thickness_texture = b.texture(false, Vec2::ONE, |uv| Vec4::splat(0.5 + 0.5 * (2.0 * TAU * uv.y).sin()));
    let iridescence =
        Iridescence { factor: 1.0, ior: 1.8, thickness: [250.0, 600.0], thickness_texture, texture: None };
    let anisotropy = Anisotropy { strength: 0.9, ..Anisotropy::default() };
    let finishes = [
        Material { clearcoat, ..Material::metal(ALIZARIN, 0.45) },
        Material { sheen, ..Material::matte(vec3(0.02, 0.03, 0.2)) },
        Material { iridescence, ..Material::metal(Vec3::splat(0.3), 0.15) },
        Material { anisotropy, ..Material::metal(SILVER, 0.22) },
    ];
    let mut vase = props::vase();
    vase.generate_tangents(0);
    let vase = b.scene.meshes.add(vase);
    for (finish, x) in finishes.into_iter().zip([-0.72, -0.24, 0.24, 0.72]) {
        let finish = b.material(finish);
        b.instance(vase, finish, at(x, 0.0, 0.0) * scaled(0.68));
    }
}

pub fn glass(b: &mut Builder) {
    backdrop(b);
    b.ball(props::clear_glass(), [0.0, 0.0, -0.05], 0.32);
    b.ball(Material { ior: 1.7, ..Material::glass(vec3(1.0, 0.5, 0.08), 0.2) }, [0.0, 0.2, -0.05], 0.12);
    b.ball(Material { roughness: 0.3, ..props::clear_glass() }, [-0.38, 0.0, 0.3], 0.13);
    b.object(props::vase(), Material::glass(vec3(0.2, 0.6, 0.9), 0.08), at(-0.68, 0.0, -0.12) * scaled(0.85));

    let mut bubble = props::clear_glass();
    bubble.transmission.solid = false;
    bubble.iridescence = Iridescence { factor: 1.0, ..Iridescence::default() };
    b.ball(bubble, [0.45, 0.7, -0.1], 0.15);
    let mut diamond = Material { ior: 2.42, ..props::clear_glass() };
    diamond.transmission.dispersion = 1.0;
    let gem = b.object(props::gem(), diamond, Affine3A::IDENTITY);
    b.drive(gem, |phase| at(0.66, 0.002, 0.1) * Affine3A::from_rotation_y(phase) * scaled(0.26));
}

pub fn panes(b: &mut Builder) {
    let disc = Mesh::cylinder(0.36, 0.03).transformed(Affine3A::from_rotation_x(FRAC_PI_2));
    let colors = [vec3(0.08, 0.85, 0.95), vec3(0.95, 0.1, 0.8), vec3(0.98, 0.88, 0.06)];
    for (index, color) in (0..3).map(|index| index as f32).zip(colors) {
        let pane = b.object(disc.clone(), Material::glass(color, 0.03), Affine3A::IDENTITY);
        b.drive(pane, move |phase| {
            let Vec2 { x, y } = Vec2::from_angle(phase + index * TAU / 3.0) * 0.22;
            at(x, 0.64 + y, 0.08 * index)
        });
    }
    backdrop(b);
}

pub fn cloudy(b: &mut Builder) {
    b.object(props::knot(), props::jade(), at(-0.55, 0.34, 0.0) * scaled(0.4));
    let wax = b.material(props::wax());
    for step in (0..5).map(|step| step as f32) {
        let x = 0.13 * step - 0.15;
        b.block(wax, [x, 0.001, 0.4 - 0.008 * 2f32.powf(step)], [x + 0.125, 0.22, 0.4]);
    }
    let shade = [[0.15, 0.8], [0.16, 0.8], [0.3, 0.42], [0.3, 0.4], [0.28, 0.4], [0.28, 0.42], [0.14, 0.79]];
    b.object(props::turned(&shade), props::cloudy(vec3(0.95, 0.85, 0.65), 70.0), at(0.6, 0.0, -0.12));
    b.object(props::vase(), Material::metal(GOLD, 0.3), at(0.6, 0.0, -0.12) * scaled(0.42));
    let bulb = Light::point(b.point([0.6, 0.56, -0.12]), LAMPLIGHT, 0.6);
    b.scene.lights.add(bulb);
}

/// The shapes are carved from one block, and the ball's veins shift as it moves through that block.
pub fn marble(b: &mut Builder) {
    let volume = b.scene.volumes.add(patterns::marble(b.origin));
    let marble = Material { albedo_volume: Some(volume), ..Material::dielectric(Vec3::ONE, 0.12) };
    b.object(props::vase(), marble.clone(), at(-0.58, 0.0, 0.0) * scaled(0.95));
    b.object(
        Mesh::rounded_cuboid(Vec3::splat(0.5), 0.03),
        marble.clone(),
        at(0.62, 0.25, 0.0) * Affine3A::from_rotation_y(0.5),
    );
    let ball = b.ball(marble, [0.0; 3], 0.22);
    b.drive(ball, |phase| at(0.04, 0.45 - 0.23 * (3.0 * phase).cos(), 0.1) * scaled(0.22));
}

pub fn maps(b: &mut Builder) {
    let repeats = vec2(8.0, 4.0);
    let wire = |uv| ramp(0.07, 0.04, lattice(uv));
    let enamel = Material {
        base_color_texture: b.texture(true, repeats, |uv| vec3(0.05, 0.25, 0.5).lerp(GOLD, wire(uv)).extend(1.0)),
        metallic_roughness_texture: b
            .texture(false, repeats, |uv| vec3(0.0, 0.1 + 0.2 * wire(uv), wire(uv)).extend(1.0)),
        normal_texture: b.relief(repeats, |uv| 0.012 * wire(uv)),
        occlusion_texture: b
            .texture(false, repeats, |uv| Vec4::splat(0.7 + 0.3 * wire(uv).max(ramp(0.07, 0.15, lattice(uv))))),
        ..Material::metal(Vec3::ONE, 1.0)
    };
    b.ball(enamel, [0.0; 3], 0.33);
    let emissive_texture = b.texture(true, Vec2::splat(2.0), |uv| Vec4::splat(ramp(0.04, 0.02, lattice(uv))));
    let ember = Material { emissive_texture, ..Material::emitter(vec3(5.0, 1.4, 0.25)) };
    b.object(Mesh::cuboid(Vec3::splat(0.38)), ember, at(0.68, 0.19, 0.0) * Affine3A::from_rotation_y(0.6));

    let mut wheel = Mesh::torus(0.2, 0.07);
    wheel.colors = wheel.uvs[0].iter().map(|uv| hue(uv.x).extend(1.0)).collect();
    b.object(wheel, Material::dielectric(Vec3::ONE, 0.3), at(-0.68, 0.27, 0.0) * Affine3A::from_rotation_x(FRAC_PI_2));
    b.ball(Material { unlit: true, ..Material::matte(vec3(1.0, 0.8, 0.2)) }, [-0.68, 0.21, 0.0], 0.06);
}

/// A folding screen, whose holes are all in its texture.
pub fn cut_outs(b: &mut Builder) {
    let base_color_texture = b.texture(true, vec2(2.0, 5.0), |uv| Vec3::ONE.extend(ramp(0.07, 0.03, lattice(uv))));
    let alpha_mode = AlphaMode::Mask(0.5);
    let brass = Material { base_color_texture, alpha_mode, double_sided: true, ..Material::metal(GOLD, 0.45) };
    let (leaf, brass) = (b.scene.meshes.add(upright(0.5, 1.25)), b.material(brass));
    for (x, turn) in [(-0.66, 0.5), (-0.22, -0.5), (0.22, 0.5), (0.66, -0.5)] {
        b.instance(leaf, brass, at(x, 0.0, 0.2) * Affine3A::from_rotation_y(turn));
    }
}

/// Layers of gauze, each denser toward its foot.
pub fn veils(b: &mut Builder) {
    backdrop(b);
    let base_color_texture = b.texture(true, Vec2::ONE, |uv| Vec3::ONE.extend(0.15 + 0.7 * uv.y));
    for layer in (0..4).map(|layer| layer as f32) {
        let dyed = Material::matte(hue(0.62 + 0.14 * layer));
        let gauze = Material { base_color_texture, alpha_mode: AlphaMode::Blend, double_sided: true, ..dyed };
        b.object(upright(0.9, 1.2 - 0.15 * layer), gauze, at(0.3 * layer - 0.45, 0.0, 0.2 * layer - 0.3));
    }
}
