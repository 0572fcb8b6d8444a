//! The emblem and colour of each bonus, as strokes that both the world and the HUD draw.

use std::f32::consts::TAU;

use alizarin::scene::Mesh;
use glam::{Vec2, vec2};

use super::sculpt::{Sculpt, round};
use crate::arena::sim::BonusKind;

/// A bonus's colour, as sRGB `0xRRGGBB`.
pub fn color(kind: BonusKind) -> u32 {
    match kind {
        BonusKind::Points => 0xffd23c,
        BonusKind::Weapon => 0xf0f0e0,
        BonusKind::Medikit => 0x50f070,
        BonusKind::Nuke => 0xf8f020,
        BonusKind::Freeze => 0xa0e8ff,
        BonusKind::FireBullets => 0xff8020,
        BonusKind::ShockChain => 0x60a0ff,
        BonusKind::Fireblast => 0xff5028,
        BonusKind::ReflexBoost => 0xd080ff,
        BonusKind::Shield => 0x40e0e0,
        BonusKind::Speed => 0xc0ff50,
        BonusKind::WeaponPowerUp => 0xff60a8,
    }
}

/// Lines within the unit circle, with +Y up.
pub fn strokes(kind: BonusKind) -> Vec<Vec<Vec2>> {
    let line = |points: &[[f32; 2]]| points.iter().copied().map(Vec2::from).collect::<Vec<_>>();
    let spoke = |turn: f32, radius: f32| Vec2::from_angle(TAU * turn).perp() * radius;
    let around = |count: u8, stroke: &dyn Fn(f32) -> Vec<Vec2>| {
        (0..count).map(|step| stroke(f32::from(step) / f32::from(count))).collect::<Vec<_>>()
    };
    let chevron = |tip: Vec2, back: Vec2| vec![tip + back + back.perp() * 1.2, tip, tip + back - back.perp() * 1.2];
    match kind {
        BonusKind::Points => {
            around(5, &|turn| vec![spoke(turn - 0.1, 0.42), spoke(turn, 0.95), spoke(turn + 0.1, 0.42)])
        }
        BonusKind::Weapon => around(4, &|turn| vec![spoke(turn, 0.3), spoke(turn, 0.9)]),
        BonusKind::Medikit => around(4, &|turn| {
            [0.125, 0.05, -0.05, -0.125]
                .map(|step: f32| spoke(turn + step, if step.abs() > 0.1 { 0.34 } else { 0.82 }))
                .into()
        }),
        BonusKind::Nuke => around(3, &|turn| {
            vec![spoke(turn, 0.25), spoke(turn - 0.08, 0.88), spoke(turn + 0.08, 0.88), spoke(turn, 0.25)]
        }),
        BonusKind::Freeze => [
            around(3, &|turn| vec![spoke(turn, -0.95), spoke(turn, 0.95)]),
            around(6, &|turn| chevron(spoke(turn, 0.55), spoke(turn, 0.18))),
        ]
        .concat(),
        BonusKind::FireBullets => vec![line(&[
            [0.0, -0.85],
            [-0.55, -0.5],
            [-0.55, 0.2],
            [-0.25, 0.0],
            [0.05, 0.9],
            [0.6, -0.05],
            [0.5, -0.55],
            [0.0, -0.85],
        ])],
        BonusKind::ShockChain => vec![line(&[[0.3, 0.9], [-0.45, -0.08], [0.45, 0.08], [-0.3, -0.9]])],
        BonusKind::Fireblast => around(8, &|turn| vec![spoke(turn, 0.4), spoke(turn, 0.9)]),
        BonusKind::ReflexBoost => vec![line(&[[-0.5, 0.72], [0.5, 0.72], [-0.5, -0.72], [0.5, -0.72], [-0.5, 0.72]])],
        BonusKind::Shield => {
            vec![line(&[
                [0.0, 0.8],
                [0.65, 0.55],
                [0.52, -0.3],
                [0.0, -0.88],
                [-0.52, -0.3],
                [-0.65, 0.55],
                [0.0, 0.8],
            ])]
        }
        BonusKind::Speed => [0.05, 0.75].map(|x| chevron(vec2(x, 0.0), vec2(-0.55, 0.0))).into(),
        BonusKind::WeaponPowerUp => vec![chevron(vec2(0.0, 0.8), vec2(0.0, -0.55)), line(&[[0.0, 0.7], [0.0, -0.85]])],
    }
}

/// The strokes in relief, facing +Z.
pub fn model(kind: BonusKind) -> Mesh {
    let mut emblem = Sculpt::default();
    for ends in strokes(kind).iter().flat_map(|stroke| stroke.array_windows::<2>()) {
        emblem.limb(4, &ends.map(|point| round(point.extend(0.0), 0.12, 0xffffff)));
    }
    emblem.finish(&format!("{kind:?} emblem"))
}
