//! The soldier and his guns. Legs, torso, armour and gun are separate, so that he can run one way and aim another.

use alizarin::scene::Mesh;
use glam::{Affine3A, Vec3, vec3};

use super::sculpt::{Sculpt, footfall, joint, oval, round};
use crate::arena::sim::{Family, Weapon};

const CLOTH: u32 = 0x8e8c70;
const WEBBING: u32 = 0x46483e;
const STEEL: u32 = 0x4c5158;
const BRIGHT_STEEL: u32 = 0xb0b6be;
const BLACK: u32 = 0x24262a;
/// The metres that one cycle of his run covers.
pub const CYCLE_LENGTH: f32 = 2.3;
/// Where he holds a gun's origin, which lies on its bore 0.6 m behind the muzzle.
pub const GUN_MOUNT: Vec3 = vec3(0.0, 1.12, 0.36);

/// Running, at a phase from 0 to 1, or else standing braced.
pub fn legs(phase: Option<f32>) -> Mesh {
    let mut legs = Sculpt::default();
    for side in [-1.0, 1.0] {
        let stance =
            phase.map_or(vec3(side * 0.08, 0.0, side * 0.17), |phase| footfall(phase + side / 4.0, 0.46, 0.26));
        let (hip, ankle) = (vec3(side * 0.12, 0.88, 0.0), vec3(side * 0.14, 0.12, 0.0) + stance);
        let knee = joint(hip, ankle, 0.42, Vec3::Z);
        let calf = round(knee.lerp(ankle, 0.55), 0.088, CLOTH);
        legs.limb(7, &[round(hip, 0.135, CLOTH), round(knee, 0.1, CLOTH), calf, round(ankle, 0.075, BLACK)]);
        legs.bead(knee + Vec3::Z * 0.06, 0.095, WEBBING);
        legs.limb(
            6,
            &[
                round(ankle - Vec3::splat(0.04).with_x(0.0), 0.08, BLACK),
                oval(ankle + vec3(0.0, -0.06, 0.17), 0.08, 0.055, BLACK),
            ],
        );
    }
    legs.finish("soldier's legs")
}

pub fn torso() -> Mesh {
    let mut torso = Sculpt::default();
    let section = |y: f32, width, depth, color| oval(vec3(0.0, y, (y - 0.9) * 0.12), width, depth, color);
    let trunk =
        [section(0.86, 0.23, 0.16, CLOTH), section(0.98, 0.225, 0.17, BLACK), section(1.08, 0.23, 0.17, WEBBING)];
    torso.limb(8, &[trunk.as_slice(), &[section(1.3, 0.28, 0.2, WEBBING), section(1.44, 0.24, 0.14, CLOTH)]].concat());
    torso.limb(7, &[round(vec3(0.0, 1.52, 0.1), 0.09, 0xc89878), round(vec3(0.0, 1.64, 0.11), 0.125, 0xd8a888)]);
    torso.limb(
        5,
        &[round(vec3(-0.085, 1.655, 0.21), 0.045, 0x101820), round(vec3(0.085, 1.655, 0.21), 0.045, 0x101820)],
    );
    torso.plate(0.0, 0.38, &[[-0.12, 1.0], [-0.33, 1.02], [-0.36, 1.3], [-0.27, 1.44], [-0.08, 1.44]], 0x5c5a42);
    torso.limb(6, &[round(vec3(-0.2, 1.48, -0.23), 0.075, 0x8a7a58), round(vec3(0.2, 1.48, -0.23), 0.075, 0x8a7a58)]);
    torso.spike(vec3(0.14, 1.4, -0.3), vec3(0.18, 2.05, -0.42), 0.016, BLACK);
    for (side, grip) in [(-1.0, vec3(-0.02, -0.1, -0.04)), (1.0, vec3(0.03, -0.07, 0.22))] {
        let (shoulder, hand) = (vec3(side * 0.29, 1.37, 0.06 + side * 0.04), GUN_MOUNT + grip);
        let elbow = round(joint(shoulder, hand, 0.32, vec3(side, -0.7, -0.2)), 0.082, CLOTH);
        torso.limb(
            6,
            &[
                round(shoulder, 0.1, CLOTH),
                elbow,
                round(hand.lerp(shoulder, 0.12), 0.058, CLOTH),
                round(hand, 0.064, BLACK),
            ],
        );
        torso.plate(side * 0.12, 0.13, &[[0.16, 0.98], [0.25, 0.98], [0.26, 1.12], [0.16, 1.14]], 0x5c5a42);
    }
    torso.finish("soldier's torso")
}

/// The helmet and shoulder plates, in white, to take the player's colour.
pub fn armour() -> Mesh {
    let mut armour = Sculpt::default();
    let shell = |y: f32, radius: f32, color| oval(vec3(0.0, y, 0.085), radius, radius * 1.15, color);
    armour.limb(
        10,
        &[
            shell(1.67, 0.175, 0x606060),
            shell(1.7, 0.155, 0xd0d0d0),
            shell(1.78, 0.135, 0xd0d0d0),
            shell(1.83, 0.08, 0xd0d0d0),
        ],
    );
    armour.plate(0.0, 0.07, &[[-0.1, 1.74], [0.26, 1.74], [0.2, 1.86], [0.08, 1.89], [-0.05, 1.85]], 0x383838);
    armour.plate(0.0, 0.3, &[[0.2, 1.16], [0.28, 1.2], [0.28, 1.36], [0.18, 1.44]], 0xc0c0c0);
    for side in [-1.0, 1.0] {
        armour.place = Affine3A::from_translation(vec3(side * 0.31, 1.42, 0.06 + side * 0.04))
            * Affine3A::from_rotation_z(side * -0.5);
        armour.plate(0.0, 0.2, &[[-0.15, -0.04], [0.15, -0.04], [0.09, 0.08], [-0.09, 0.08]], 0xb8b8b8);
    }
    armour.place = Affine3A::IDENTITY;
    armour.plate(0.0, 0.24, &[[-0.33, 1.08], [-0.39, 1.1], [-0.4, 1.28], [-0.33, 1.34]], 0xe0e0e0);
    armour.finish("soldier's armour")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gun {
    Pistol,
    Rifle,
    Shotgun,
    Minigun,
    Coilgun,
    Launcher,
    Flamer,
}

impl Gun {
    pub const ALL: [Self; 7] =
        [Self::Pistol, Self::Rifle, Self::Shotgun, Self::Minigun, Self::Coilgun, Self::Launcher, Self::Flamer];

    /// Follows how a weapon behaves, so that any rules table gets fitting guns.
    pub fn of(weapon: &Weapon) -> Self {
        match weapon.shot.family {
            Family::Rocket => Self::Launcher,
            Family::Flame => Self::Flamer,
            _ if weapon.pellets > 1 => Self::Shotgun,
            Family::Bullet if weapon.interval > 0.2 => Self::Pistol,
            Family::Bullet => Self::Rifle,
            _ if weapon.interval < 0.1 => Self::Minigun,
            _ => Self::Coilgun,
        }
    }

    pub fn model(self) -> Mesh {
        let mut gun = Sculpt::default();
        let mut tube = |x: f32, y: f32, [from, to]: [f32; 2], radius: f32, color| {
            gun.limb(6, &[round(vec3(x, y, from), radius, color), round(vec3(x, y, to), radius, color)]);
        };
        match self {
            Self::Pistol => tube(0.0, 0.0, [0.15, 0.52], 0.042, BRIGHT_STEEL),
            Self::Rifle => {
                tube(0.0, 0.0, [0.2, 0.6], 0.026, BRIGHT_STEEL);
                tube(0.0, -0.01, [0.16, 0.38], 0.052, 0x8a5a30);
                tube(0.0, 0.1, [-0.04, 0.14], 0.03, BLACK);
            }
            Self::Shotgun => {
                [-0.033, 0.033].into_iter().for_each(|x| tube(x, 0.0, [0.1, 0.58], 0.035, BRIGHT_STEEL));
                tube(0.0, -0.055, [0.18, 0.38], 0.06, 0x8a5a30);
            }
            Self::Minigun => {
                for (x, y) in [(0.0, 0.05), (0.05, 0.0), (0.0, -0.05), (-0.05, 0.0)] {
                    tube(x, y, [0.15, 0.6], 0.022, BRIGHT_STEEL);
                }
                tube(0.0, 0.0, [0.06, 0.18], 0.1, STEEL);
            }
            Self::Coilgun => {
                tube(0.0, 0.0, [0.1, 0.6], 0.03, BRIGHT_STEEL);
                [0.24, 0.36, 0.48].into_iter().for_each(|z| tube(0.0, 0.0, [z, z + 0.01], 0.13 - z * 0.13, 0xd08848));
            }
            Self::Launcher => {
                tube(0.0, 0.03, [-0.15, 0.48], 0.088, 0x55683c);
                tube(0.0, 0.03, [0.46, 0.54], 0.112, 0xc8b040);
            }
            Self::Flamer => {
                tube(0.0, 0.0, [0.1, 0.5], 0.03, STEEL);
                tube(0.0, 0.0, [0.46, 0.57], 0.058, BRIGHT_STEEL);
                tube(0.08, -0.06, [0.02, 0.26], 0.075, 0xc03820);
            }
        }
        if self != Self::Pistol {
            gun.plate(0.0, 0.06, &[[-0.3, -0.11], [-0.08, -0.03], [-0.08, 0.04], [-0.3, 0.04]], BLACK);
            gun.plate(0.0, 0.05, &[[0.08, -0.04], [0.16, -0.04], [0.2, -0.22], [0.12, -0.24]], BLACK);
        }
        gun.plate(0.0, 0.09, &[[-0.1, -0.05], [0.2, -0.05], [0.2, 0.04], [0.14, 0.065], [-0.1, 0.055]], STEEL);
        gun.plate(0.0, 0.055, &[[-0.07, -0.04], [0.01, -0.04], [-0.03, -0.2], [-0.11, -0.19]], BLACK);
        gun.finish(&format!("{self:?}"))
    }
}
