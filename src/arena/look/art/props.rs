//! What stands on the land: boulders, ruined walls, wrecks, and the perimeter's posts and lamps. All lie along Z.

use alizarin::scene::Mesh;
use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3, vec3};

use super::noise::smoothstep;
use super::sculpt::{Sculpt, oval, rgb, round};

const RUST: u32 = 0x7a4226;
const SOOT: u32 = 0x1e1c1c;
const IRON: u32 = 0x55585c;
/// Half of the wall's length, as modelled.
pub const WALL_REACH: f32 = 1.8;
/// Where the fire burns in the wreck's bed.
pub const WRECK_FIRE: Vec3 = vec3(0.12, 1.5, -1.15);
/// Where the mast's lamp hangs.
pub const MAST_LAMP: Vec3 = vec3(0.0, 4.2, 0.75);

/// A mossy outcrop that fills the unit circle.
pub fn boulder(seed: u32) -> Mesh {
    let mut rock = Sculpt::default();
    let paint = |at: Vec3| {
        let stone = rgb(0x6a655e).lerp(rgb(0xaaa498), smoothstep(-0.2, 0.8, at.y));
        stone.lerp(rgb(0x66783c), smoothstep(0.55, 1.1, at.y * 0.6 + at.x * 0.6) * 0.8)
    };
    rock.lump(vec3(0.0, 0.2, 0.0), vec3(0.9, 1.3, 0.88), 10, seed, paint);
    for (step, size) in [0.55, 0.42, 0.3, 0.22].into_iter().enumerate() {
        let around = Quat::from_rotation_y(seed as f32 + step as f32 * 1.7) * Vec3::X;
        rock.lump(around * (1.1 - size), vec3(size, size * 1.4, size), 6, seed * 7 + step as u32, paint);
    }
    rock.finish("boulder")
}

/// Courses of dressed stone, fallen away toward the ends, with rubble at the foot.
pub fn wall(seed: u32) -> Mesh {
    let (mut wall, mut rng) = (Sculpt::default(), Rng::with_seed(seed.into()));
    let (length, height) = (WALL_REACH / 3.0, 0.33);
    for course in 0..5u8 {
        let missing = [0, 0, 0, 1, 2][usize::from(course)] + course % 2;
        let blocks = 6 - missing;
        let start = -WALL_REACH + length * (f32::from(course % 2) / 2.0 + f32::from(rng.u8(..=missing - course % 2)));
        for block in 0..blocks {
            let (near, low) = (start + length * f32::from(block) + 0.012, height * f32::from(course) - 0.04);
            let (far, high) = (near + length - 0.024, low + height - 0.015);
            let chip = rng.f32() * 0.07;
            let color = [0xb0a490, 0x9c9282, 0xbcae94, 0x8e887c, 0xa89078][rng.usize(..5)];
            wall.place = Affine3A::from_rotation_y((rng.f32() - 0.5) * 0.03 * f32::from(course));
            wall.plate(
                (rng.f32() - 0.5) * 0.05,
                0.52,
                &[[near, low], [far, low], [far, high - chip], [near + chip, high]],
                color,
            );
        }
    }
    for piece in 0..9 {
        let at = vec3(if rng.bool() { 0.4 } else { -0.4 }, 0.0, (rng.f32() * 2.0 - 1.0) * WALL_REACH);
        wall.lump(at, Vec3::splat(0.08 + 0.12 * rng.f32()), 5, seed * 16 + piece, |_| rgb(0xa09684));
    }
    wall.finish("wall")
}

/// A pickup truck, sagging on a lost wheel, with a burning drum in its bed.
pub fn wreck(paint: u32) -> Mesh {
    let mut truck = Sculpt::default();
    truck.limb(
        8,
        &[
            round(vec3(1.15, 0.0, 1.0), 0.3, SOOT),
            round(vec3(1.15, 0.16, 1.0), 0.37, SOOT),
            round(vec3(1.15, 0.17, 1.0), 0.18, RUST),
        ],
    );
    truck.place = Affine3A::from_rotation_z(-0.06) * Affine3A::from_rotation_x(0.04);
    truck.plate(0.0, 1.56, &[[-1.9, 0.36], [1.85, 0.36], [1.9, 0.68], [-1.9, 0.68]], RUST);
    truck.plate(0.0, 1.6, &[[-0.35, 0.6], [1.88, 0.6], [1.84, 0.94], [0.9, 1.08], [-0.35, 1.08]], paint);
    truck.plate(0.0, 1.36, &[[-0.28, 1.05], [0.88, 1.05], [0.5, 1.56], [-0.22, 1.56]], 0x1c282e);
    truck.plate(0.0, 1.46, &[[-0.32, 1.53], [0.58, 1.53], [0.46, 1.63], [-0.26, 1.64]], paint);
    truck.plate(0.05, 1.1, &[[0.95, 1.09], [1.75, 1.2], [1.74, 1.25], [0.95, 1.14]], RUST);
    truck.plate(0.0, 1.5, &[[-1.92, 0.62], [-1.84, 0.62], [-2.02, 0.98], [-2.1, 0.96]], paint);
    truck.plate(0.0, 1.0, &[[1.86, 0.62], [1.93, 0.62], [1.9, 0.9], [1.84, 0.9]], SOOT);
    truck.limb(5, &[round(vec3(-0.8, 0.48, 1.95), 0.08, 0xa0a0a0), round(vec3(0.8, 0.36, 2.02), 0.08, RUST)]);
    for side in [-1.0, 1.0] {
        truck.plate(side * 0.74, 0.12, &[[-1.9, 0.6], [-0.35, 0.6], [-0.35, 1.08], [-1.9, 1.04]], paint);
        truck.bead(vec3(side * 0.62, 0.8, 1.86), 0.12, 0xe8e4c8);
        for (foot, top) in [(0.88, 0.5), (-0.3, -0.25)] {
            truck.limb(
                4,
                &[
                    round(vec3(side * 0.72, 1.05, foot), 0.055, paint),
                    round(vec3(side * 0.68, 1.56, top), 0.055, paint),
                ],
            );
        }
        for z in [-1.15, 1.2] {
            truck.plate(
                side * 0.78,
                0.2,
                &[[z - 0.52, 0.62], [z + 0.52, 0.62], [z + 0.3, 0.88], [z - 0.3, 0.88]],
                paint,
            );
            if side < 0.0 || z < 0.0 {
                let ring = |x: f32, radius, color| round(vec3(side * x, 0.34, z), radius, color);
                truck.limb(
                    10,
                    &[
                        ring(0.6, 0.37, SOOT),
                        ring(0.84, 0.38, SOOT),
                        ring(0.88, 0.24, SOOT),
                        ring(0.885, 0.08, 0x909090),
                    ],
                );
            }
        }
    }
    let hoop = |y: f32, radius, color| round(WRECK_FIRE.with_y(y), radius, color);
    truck.limb(
        9,
        &[hoop(0.68, 0.29, 0x983420), hoop(0.95, 0.31, 0x983420), hoop(1.24, 0.3, SOOT), hoop(1.25, 0.01, SOOT)],
    );
    truck.finish("wreck")
}

/// A striped marker post, with wire to the next one `span` along Z.
pub fn fence_post(span: f32) -> Mesh {
    let mut post = Sculpt::default();
    let band = |y: f32, color| round(vec3(y * 0.06, y, 0.0), 0.075, color);
    post.limb(
        5,
        &[band(-0.1, IRON), band(0.55, 0xd8d0c0), band(0.75, 0xc03020), band(0.95, 0xd8d0c0), band(1.1, 0xc03020)],
    );
    let wire = |y: f32, z: f32| round(vec3(0.05, y, z * span), 0.018, IRON);
    post.limb(3, &[wire(0.85, 0.0), wire(0.3, 0.25), wire(0.12, 0.5), wire(0.3, 0.75), wire(0.85, 1.0)]);
    post.finish("fence post")
}

/// A floodlight on a braced mast, facing +Z.
pub fn mast() -> Mesh {
    let mut mast = Sculpt::default();
    mast.limb(
        6,
        &[
            round(Vec3::NEG_Y * 0.2, 0.12, RUST),
            round(Vec3::Y * 4.3, 0.07, IRON),
            round(vec3(0.0, 4.6, 0.4), 0.06, IRON),
        ],
    );
    for foot in [vec3(0.7, -0.1, 0.3), vec3(-0.7, -0.1, 0.3), vec3(0.0, -0.1, -0.7)] {
        mast.limb(4, &[round(foot, 0.05, RUST), round(Vec3::Y * 1.5, 0.04, IRON)]);
    }
    mast.limb(
        6,
        &[
            oval(MAST_LAMP + vec3(0.0, 0.42, -0.4), 0.2, 0.1, IRON),
            oval(MAST_LAMP + vec3(0.0, 0.32, -0.15), 0.42, 0.2, IRON),
        ],
    );
    mast.finish("mast")
}

/// A dead tree.
pub fn snag(seed: u32) -> Mesh {
    fn branch(tree: &mut Sculpt, rng: &mut Rng, root: Vec3, growth: Vec3, radius: f32, forks: u8) {
        let mut stray = |reach: f32| (vec3(rng.f32(), rng.f32(), rng.f32()) - 0.5) * growth.length() * reach;
        let (bend, tip) = (root + growth / 2.0 + stray(0.25), root + growth);
        let twigs = [stray(1.3), stray(1.3), stray(1.3)];
        let tip_radius = if forks == 0 { 0.0 } else { radius * 0.55 };
        let knots =
            [round(root, radius, 0x54463a), round(bend, radius * 0.72, 0x74665a), round(tip, tip_radius, 0x887c70)];
        tree.limb(3 + u32::from(forks), &knots);
        for twig in twigs.into_iter().filter(|_| forks > 0) {
            branch(tree, rng, tip, growth * 0.5 + twig, tip_radius, forks - 1);
        }
    }
    let mut tree = Sculpt::default();
    branch(&mut tree, &mut Rng::with_seed(seed.into()), Vec3::NEG_Y * 0.2, Vec3::Y * 2.0, 0.26, 2);
    tree.finish("dead tree")
}
