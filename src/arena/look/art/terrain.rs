//! The land: a trodden clearing of soil, grass and stones, in a bowl of rougher ground. Lengths are in metres.

use std::f32::consts::TAU;

use alizarin::scene::{Mesh, Texture};
use fastrand::Rng;
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::canvas::{Canvas, paint};
use super::noise::{clouds, hash, smoothstep, tiled_clouds};
use super::sculpt::{Sculpt, rgb};
use crate::arena::look::HALF_WIDTH;

/// The ground's texture spans this far each way from the middle, and is mirrored beyond.
const PAINTED: f32 = 20.0;
const TEXELS: usize = 2048;
const TEXELS_PER_METRE: f32 = TEXELS as f32 / (2.0 * PAINTED);
/// Slow-changing colour is worked out once for this many texels each way.
const COARSE: usize = 4;

/// How far a point lies outside the arena.
fn beyond(at: Vec2) -> f32 {
    at.abs().max_element() - HALF_WIDTH
}

/// Level where the fight is, apart from ripples too small to hide a foot.
pub fn height(at: Vec2) -> f32 {
    let bank = smoothstep(1.6, 7.0, beyond(at)) * (0.4 + 3.2 * clouds(at * 0.17, 3, 40));
    bank - 0.05 * clouds(at * 0.6, 2, 50)
}

/// From 0 on bare soil to 1 in thick grass.
fn grassiness(at: Vec2) -> f32 {
    let trodden = 0.12 * smoothstep(6.0, 0.0, at.length()) + 0.22 * smoothstep(2.4, 0.8, from_track(at).abs());
    smoothstep(0.42, 0.56, clouds(at * 0.2, 5, 3) - trodden + 0.25 * smoothstep(-2.5, 1.0, beyond(at)))
}

/// The signed distance from the middle of an old vehicle track.
fn from_track(at: Vec2) -> f32 {
    (at.y - 0.35 * at.x - 2.6 * (at.x * 0.17 + 0.6).sin() + 1.0) * 0.88
}

fn stoniness(at: Vec2) -> f32 {
    smoothstep(0.45, 0.7, clouds(at * 0.3, 3, 20)) * (1.0 - 0.8 * grassiness(at))
}

fn anywhere(rng: &mut Rng) -> Vec2 {
    (vec2(rng.f32(), rng.f32()) * 2.0 - 1.0) * PAINTED
}

fn grass_color(at: Vec2) -> Vec3 {
    paint(0x52683e).lerp(paint(0x85824e), smoothstep(0.35, 0.7, clouds(at * 0.33, 2, 30)))
}

pub fn ground_mesh() -> Mesh {
    // Cells grow toward the horizon.
    let spread = |uv: Vec2| (uv * 2.0 - 1.0).map(|share| share * 24.0 + share.powi(9) * 26.0);
    let mut mesh = Mesh::surface(UVec2::splat(56), |uv| {
        let at = spread(uv);
        let slope = |step: Vec2| (height(at - step * 0.3) - height(at + step * 0.3)) / 0.6;
        (vec3(at.x, height(at), at.y), vec3(slope(Vec2::X), 1.0, slope(Vec2::Y)).normalize())
    });
    mesh.uvs[0] = mesh.positions.iter().map(|at| at.xz() / (2.0 * PAINTED) + 0.5).collect();
    let shade = |at: &Vec3| Vec3::splat(1.0 - 0.5 * smoothstep(-0.5, 2.5, beyond(at.xz()))).extend(1.0);
    Mesh { name: "ground".to_owned(), colors: mesh.positions.iter().map(shade).collect(), ..mesh }
}

/// The ground's colours and normals.
pub fn ground_textures() -> [Texture; 2] {
    let wash = Canvas::new(TEXELS / COARSE, |texel| {
        let at = texel * COARSE as f32 / TEXELS_PER_METRE - PAINTED;
        let rut =
            smoothstep(0.3, 0.08, (from_track(at).abs() - 0.75).abs()) * smoothstep(0.3, 0.55, clouds(at * 0.4, 2, 9));
        let lumps = clouds(at * 1.6, 3, 12);
        let soil = paint(0x6a5540).lerp(paint(0x9c8463), smoothstep(0.25, 0.75, clouds(at * 0.35, 4, 8)));
        let color = soil.lerp(grass_color(at) * 0.78, grassiness(at) * 0.9) * (0.86 + 0.28 * lumps - 0.16 * rut);
        color.extend(lumps * 7.0 - rut * 2.2)
    });
    let grain = Canvas::new(256, |texel| Vec3::ZERO.extend(tiled_clouds(texel / 8.0, 32, 3, 60) - 0.5));
    let mut canvas = Canvas::new(TEXELS, |texel| {
        let (wash, grain) = (wash.sample(texel / COARSE as f32), grain.sample(texel).w);
        let speckle = hash(texel.x as u32, texel.y as u32) - 0.5;
        (wash.truncate() * (1.0 + 0.3 * grain + 0.08 * speckle)).extend(wash.w + 2.0 * grain)
    });
    let (mut rng, texel) = (Rng::with_seed(1), |at: Vec2| (at + PAINTED) * TEXELS_PER_METRE);
    for _ in 0..900 {
        let at = anywhere(&mut rng);
        if grassiness(at) < 0.05 {
            crack(&mut canvas, texel(at), &mut rng);
        }
    }
    for _ in 0..70_000 {
        let at = anywhere(&mut rng);
        if rng.f32() < 0.07 + 0.6 * stoniness(at) {
            let radius = 0.9 + 3.4 * rng.f32().powi(5);
            let color = paint(0x544c44).lerp(paint(0xa09480), rng.f32());
            canvas.dab(texel(at), Vec2::from_angle(rng.f32() * TAU) * radius * 1.35, radius, color, radius * 0.6);
        }
    }
    for _ in 0..52_000 {
        let at = anywhere(&mut rng);
        if rng.f32() < 0.015 + grassiness(at) {
            let color = grass_color(at) * (0.8 + 0.3 * rng.f32());
            for _ in 0..7 {
                let blade = Vec2::from_angle(rng.f32() * TAU) * (2.0 + 3.0 * rng.f32());
                canvas.dab(texel(at) + blade, blade, 0.8, color * (0.8 + 0.3 * rng.f32()), 0.35);
            }
        }
    }
    canvas.textures("ground")
}

fn crack(canvas: &mut Canvas, mut at: Vec2, rng: &mut Rng) {
    let mut angle = rng.f32() * TAU;
    for _ in 0..rng.u8(4..14) {
        let half = Vec2::from_angle(angle) * 2.5;
        canvas.dab(at + half, half * 1.3, 0.7, paint(0x54432f), -0.6);
        at += half * 2.0;
        angle += (rng.f32() - 0.5) * 1.8;
    }
}

/// A tile of pitted, stained surface for stone and old paint: colours near white, and normals.
pub fn weathering_textures() -> [Texture; 2] {
    let canvas = Canvas::new(256, |texel| {
        let (stain, pits) = (tiled_clouds(texel / 32.0, 8, 5, 70), tiled_clouds(texel / 16.0, 16, 4, 80));
        paint(0xb8a894).lerp(Vec3::ONE, smoothstep(0.3, 0.58, stain)).extend(pits * 9.0)
    });
    canvas.textures("weathering")
}

/// Tufts of grass that stand up from the ground, taller outside the arena. Its triangles are two-sided.
pub fn tufts() -> Mesh {
    let (mut tufts, mut rng) = (Sculpt::default(), Rng::with_seed(2));
    for _ in 0..2000 {
        let at = anywhere(&mut rng);
        if rng.f32() > 0.02 + grassiness(at) * smoothstep(0.3, 0.6, clouds(at * 0.8, 1, 33)) {
            continue;
        }
        let size = (0.17 + 0.17 * rng.f32()) * (1.0 + 1.2 * smoothstep(-0.5, 1.5, beyond(at)));
        let (root, color) = (vec3(at.x, height(at) - 0.01, at.y), grass_color(at).powf(2.2));
        for blade in 0..9 {
            let turn = Vec2::from_angle((blade as f32 + rng.f32()) * TAU / 9.0);
            let (outward, across) = (vec3(turn.x, 0.0, turn.y), vec3(turn.y, 0.0, -turn.x) * size * 0.1);
            let base = root + outward * size * 0.15;
            let tip = base + (outward * (0.3 + 0.7 * rng.f32()) + Vec3::Y * (0.6 + 0.5 * rng.f32())) * size;
            tufts.facet([(base - across, color * 0.6), (base + across, color * 0.6), (tip, color * 1.9)]);
        }
    }
    tufts.finish("grass")
}

/// Stones too small to stop anything.
pub fn stones() -> Mesh {
    let (mut stones, mut rng) = (Sculpt::default(), Rng::with_seed(3));
    for seed in 0..1600 {
        let at = anywhere(&mut rng);
        if rng.f32() < 0.05 + 0.6 * stoniness(at) {
            let (size, color) = (0.07 + 0.16 * rng.f32().powi(3), rgb(0x847c72).lerp(rgb(0xb0a694), rng.f32()));
            let radii = vec3(0.8 + 0.6 * rng.f32(), 0.65, 0.8 + 0.6 * rng.f32()) * size;
            stones.lump(vec3(at.x, height(at), at.y), radii, 5, seed, |_| color);
        }
    }
    stones.finish("stones")
}
