//! The five species, each as a function from a moment of its walk or its death to a mesh.
//!
//! All are modelled at the size of a creature 12 units in radius.

use std::f32::consts::{PI, TAU};

use alizarin::scene::Mesh;
use glam::{Affine3A, Vec3, vec3};

use super::sculpt::{Detail, Sculpt, footfall, joint, oval, round};
use crate::arena::sim::Species;

const SIDES: [f32; 2] = [-1.0, 1.0];
const BONE: u32 = 0xe8dcc0;

/// A moment of a creature's animation.
#[derive(Clone, Copy)]
pub struct Gait {
    /// Through the walk cycle, from 0 to 1.
    pub phase: f32,
    /// From 0, standing, to 1, a corpse.
    pub collapse: f32,
}

impl Gait {
    fn wave(self, cycles: f32, delay: f32) -> f32 {
        ((self.phase * cycles - delay) * TAU).sin()
    }

    /// The left and right feet are half a cycle apart.
    fn foot(self, side: f32, reach: f32, lift: f32) -> Vec3 {
        footfall(self.phase + side / 4.0, reach, lift) * (1.0 - self.collapse)
    }

    /// Falls over backward and lies flat.
    fn toppled(self) -> Affine3A {
        let fall = self.collapse;
        Affine3A::from_translation(vec3(0.0, 0.05, 0.7) * fall)
            * Affine3A::from_scale(vec3(1.0, 1.0 - 0.35 * fall, 1.0))
            * Affine3A::from_rotation_x(-1.62 * fall)
    }
}

/// Rolls a share of the way onto its back, about a spine at `height`, and settles.
fn rolled(height: f32, share: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::Y * (height + (0.08 - height) * share))
        * Affine3A::from_scale(vec3(1.0, 1.0 - 0.35 * share, 1.0))
        * Affine3A::from_rotation_z(PI * share)
        * Affine3A::from_translation(Vec3::NEG_Y * height)
}

pub fn model(species: Species, gait: Gait, detail: Detail) -> Mesh {
    let mut sculpt = Sculpt::new(detail);
    match species {
        Species::Zombie => zombie(&mut sculpt, gait),
        Species::Lizard => lizard(&mut sculpt, gait),
        Species::Alien => alien(&mut sculpt, gait),
        Species::Spider => spider(&mut sculpt, gait),
        Species::Spitter => spitter(&mut sculpt, gait),
    }
    sculpt.finish(&format!("{species:?}"))
}

/// The metres that one walk cycle covers, so that planted feet barely slide.
pub fn cycle_length(species: Species) -> f32 {
    match species {
        Species::Zombie => 1.25,
        Species::Lizard => 1.15,
        Species::Alien => 1.6,
        Species::Spider => 1.0,
        Species::Spitter => 0.8,
    }
}

/// Hunched and limping in the rags of a work shirt, with both arms out.
fn zombie(body: &mut Sculpt, gait: Gait) {
    let (skin, rot, shirt, trousers, gore) = (0xb4c4a0, 0x7d8f6e, 0x9c8f7c, 0x39485e, 0x7a1414);
    body.place = gait.toppled();
    let (hunch, sway) = (1.0 - gait.collapse, gait.wave(1.0, 0.0) * 0.07);
    let hips = vec3(-sway * 0.4, 0.84 + 0.03 * gait.wave(2.0, 0.25), -0.08 * hunch);
    let chest = hips + vec3(sway, 0.42, 0.14 * hunch);
    let neck = chest + vec3(sway * 0.5, 0.17, 0.14 * hunch);
    let belly = oval(hips.midpoint(chest) + Vec3::Z * 0.02, 0.2, 0.16, gore);
    let shoulders = oval(chest.lerp(neck, 0.6), 0.29, 0.15, shirt);
    body.limb(8, &[oval(hips, 0.21, 0.15, trousers), belly, oval(chest, 0.28, 0.2, shirt), shoulders]);

    let head = neck + vec3(0.05 + sway * 0.4, 0.14, 0.1 * hunch);
    let jaw = round(head + vec3(-0.02, -0.13, 0.05), 0.085, gore);
    body.limb(7, &[jaw, oval(head, 0.135, 0.15, skin), oval(head + vec3(0.02, 0.1, -0.01), 0.125, 0.14, skin)]);
    body.bead(head + vec3(0.07, 0.13, -0.03), 0.075, gore);
    for side in SIDES {
        body.bead(head + vec3(side * 0.06, 0.03, 0.125), 0.036, 0xfff2a0);

        let shoulder = chest + vec3(side * 0.29, 0.07, 0.06);
        let reaching = vec3(side * -0.02, -0.12 + 0.08 * (side + gait.wave(1.0, side / 4.0)), 0.62);
        let hand = shoulder + reaching.lerp(vec3(side * 0.55, 0.1 + side * 0.25, -0.05), gait.collapse);
        let elbow = joint(shoulder, hand, 0.335, vec3(side, -0.6, 0.0));
        let sleeve = round(shoulder, 0.1, if side > 0.0 { shirt } else { rot });
        body.limb(
            5,
            &[
                sleeve,
                round(elbow, 0.066, rot),
                round(elbow.lerp(hand, 0.8), 0.048, skin),
                oval(hand, 0.075, 0.035, skin),
            ],
        );
        for finger in [-0.055, 0.0, 0.055] {
            body.spike(hand + Vec3::X * finger, hand + vec3(finger * 1.7, -0.08, 0.15), 0.024, gore);
        }

        // The right leg drags.
        let foot = vec3(side * (0.15 + 0.14 * gait.collapse), 0.06, 0.0) + gait.foot(side, 0.31, 0.09 - side * 0.05);
        let hip = hips + vec3(side * 0.11, -0.04, 0.0);
        let knee = round(joint(hip, foot, 0.41, vec3(side * 0.2, 0.0, 1.0)), 0.088, trousers);
        let toe = oval(foot + vec3(0.0, -0.02, 0.17), 0.065, 0.04, 0x2a2420);
        body.limb(5, &[round(hip, 0.12, trousers), knee, round(foot + Vec3::Y * 0.04, 0.06, rot), toe]);
    }
    for share in [0.0, 0.5, 1.0] {
        let spine = chest.lerp(neck, share * 0.7) + vec3(0.0, 0.06, -0.16 + 0.05 * share);
        body.spike(spine, spine + vec3(0.0, 0.09, -0.09), 0.04, BONE);
    }
}

/// Long and low, with a crest, and a spine that snakes from snout to tail.
fn lizard(body: &mut Sculpt, gait: Gait) {
    let (scales, bands, crest) = (0x9cb83c, 0x4f7a2e, 0xf08a24);
    let height = 0.46 - 0.34 * gait.collapse;
    body.place = rolled(height, 0.86 * gait.collapse);
    let spine = |z: f32| {
        let snake = gait.wave(1.0, -z * 0.4) * (0.05 + 0.14 * (z - 0.2) * (z - 0.2));
        let arch = 1.0 + 0.45 * z.min(0.0) + 0.5 * (z - 0.25).max(0.0) * (1.0 - gait.collapse);
        vec3(snake + gait.collapse * 0.25 * z * z, height * arch, z)
    };
    let sections = [
        (-1.3, 0.0, crest),
        (-1.0, 0.05, bands),
        (-0.72, 0.085, scales),
        (-0.46, 0.125, bands),
        (-0.22, 0.2, scales),
        (0.02, 0.24, bands),
        (0.24, 0.2, scales),
        (0.42, 0.115, bands),
        (0.56, 0.175, scales),
        (0.72, 0.115, scales),
        (0.88, 0.06, bands),
    ];
    body.limb(6, &sections.map(|(z, radius, color)| oval(spine(z), radius * 1.15, radius * 0.8, color)));
    for (z, radius, _) in &sections[2..8] {
        let root = spine(*z) + Vec3::Y * radius * 0.7;
        body.spike(root, root + vec3(0.0, 0.08 + radius * 0.6, -0.12), 0.055, crest);
    }
    let gape = 0.1 + 0.04 * gait.wave(2.0, 0.0);
    body.limb(
        4,
        &[
            oval(spine(0.55) - Vec3::Y * 0.08, 0.13, 0.04, 0xa02828),
            oval(spine(0.86) - Vec3::Y * gape, 0.06, 0.02, BONE),
        ],
    );
    for side in SIDES {
        body.bead(spine(0.64) + vec3(side * 0.11, 0.08, 0.0), 0.042, 0xff3010);
        for fan in [0.0, 1.0] {
            let root = spine(0.52) + vec3(side * 0.13, 0.04, 0.0);
            body.spike(root, root + vec3(side * (0.22 - 0.1 * fan), 0.02 + 0.15 * fan, -0.2), 0.055, crest);
        }
        for (z, lead) in [(0.24, 1.0), (-0.26, -1.0)] {
            let hip = spine(z) + Vec3::X * side * 0.15;
            let foot = vec3(side * (0.42 - 0.1 * gait.collapse), 0.03 - 0.3 * gait.collapse, z * 1.25)
                + gait.foot(side * lead, 0.27, 0.13);
            let knee = joint(hip, foot, 0.31, vec3(side, 1.0 - gait.collapse, -0.6 * lead));
            body.limb(4, &[round(hip, 0.1, scales), round(knee, 0.066, bands), round(foot, 0.045, scales)]);
            for toe in [-0.5, 1.0] {
                body.spike(foot, foot + vec3(side * toe * 0.1, -0.02, 0.16), 0.034, BONE);
            }
        }
    }
}

/// Tall and wasp-waisted on backward knees, with a swept skull and scythes for hands.
fn alien(body: &mut Sculpt, gait: Gait) {
    let (hide, shell, pale, eye) = (0x8474b8, 0x453a70, 0xd2cce8, 0x30ffd8);
    body.place = gait.toppled();
    let stoop = 1.0 - gait.collapse;
    let hips = vec3(0.03 * gait.wave(1.0, 0.0), 0.95 + 0.045 * gait.wave(2.0, 0.2), -0.14 * stoop);
    let chest = hips + vec3(0.0, 0.38, 0.24 * stoop);
    let head = chest + vec3(0.0, 0.33, 0.2 * stoop);
    let waist = round(hips.lerp(chest, 0.4), 0.085, pale);
    let neck = round(chest.lerp(head, 0.65), 0.06, pale);
    body.limb(8, &[oval(hips, 0.18, 0.13, shell), waist, oval(chest, 0.28, 0.18, hide), neck]);
    let skull = |z: f32, y: f32| head + vec3(0.0, y, z).lerp(vec3(0.0, -z, y), gait.collapse);
    let dome = [
        round(skull(-0.52, 0.2), 0.0, shell),
        oval(skull(-0.28, 0.14), 0.14, 0.1, hide),
        oval(skull(-0.02, 0.05), 0.185, 0.14, pale),
        oval(skull(0.16, -0.05), 0.115, 0.1, pale),
        round(skull(0.29, -0.17), 0.0, hide),
    ];
    body.limb(8, &dome).stripe(shell);
    let tail = |back: f32, up: f32| hips + vec3(back * 0.25 * gait.wave(1.0, back * 0.5), up, -back * stoop);
    body.limb(4, &[round(hips, 0.08, shell), round(tail(0.4, -0.2), 0.05, hide), round(tail(0.85, -0.1), 0.0, pale)]);
    for side in SIDES {
        body.bead(skull(0.15, 0.0) + Vec3::X * side * 0.095, 0.062, eye);
        let shoulder = chest + vec3(side * 0.27, 0.05, 0.0);
        body.spike(shoulder, shoulder + vec3(side * 0.17, 0.3, -0.2 * stoop), 0.075, shell);
        let swing = gait.wave(1.0, 0.25 + side / 4.0) * 0.14;
        let wrist = shoulder + vec3(side * 0.14, 0.0, 0.36 + swing).lerp(vec3(side * 0.45, 0.2, 0.0), gait.collapse);
        let elbow = joint(shoulder, wrist, 0.3, vec3(side * 0.8, -1.0, 0.0));
        body.limb(4, &[round(shoulder, 0.08, hide), round(elbow, 0.05, shell), round(wrist, 0.062, hide)]);
        let curve = oval(wrist + vec3(0.0, -0.03, 0.25 * stoop), 0.04, 0.075, BONE);
        body.limb(
            4,
            &[round(wrist, 0.05, pale), curve, round(wrist + vec3(side * -0.1, -0.38, 0.44 * stoop), 0.0, BONE)],
        );

        let hip = hips + Vec3::X * side * 0.14;
        let toe = vec3(side * (0.22 + 0.15 * gait.collapse), 0.02, 0.1) + gait.foot(side, 0.4, 0.18);
        let hock = toe + vec3(0.0, 0.33, -0.2 * stoop);
        let knee = round(joint(hip, hock, 0.37, vec3(side * 0.4, 0.0, stoop)), 0.07, shell);
        body.limb(5, &[round(hip, 0.115, hide), knee, round(hock, 0.045, pale), oval(toe, 0.075, 0.04, shell)]);
    }
}

/// How a spider's legs are built.
struct Legs {
    height: f32,
    span: f32,
    thickness: f32,
    step: f32,
    colors: [u32; 2],
}

/// Eight legs in two alternating sets, and a face. Dying, it rolls onto its back and curls up.
fn arachnid(body: &mut Sculpt, gait: Gait, legs: Legs) -> Vec3 {
    let Legs { colors: [chitin, band], thickness, .. } = legs;
    let thorax = vec3(0.0, legs.height + 0.02 * gait.wave(2.0, 0.0), 0.12);
    body.place = rolled(thorax.y, 0.94 * gait.collapse);
    let section = |z: f32, width: f32| oval(thorax + Vec3::Z * z, width, width * 0.7, chitin);
    body.limb(6, &[section(-0.14, 0.11), section(0.03, 0.2), section(0.22, 0.12)]).stripe(band);
    for side in SIDES {
        body.bead(thorax + vec3(side * 0.06, 0.08, 0.23), 0.042, 0xff2818);
        let fang = thorax + vec3(side * 0.08, -0.03, 0.25);
        body.spike(fang, fang + vec3(side * (0.02 * gait.wave(3.0, 0.0) - 0.04), -0.14, 0.2), 0.045, BONE);
        for (leg, angle) in [0.5f32, 1.2, 1.9, 2.55].into_iter().enumerate() {
            let outward = vec3(side * angle.sin(), 0.0, angle.cos());
            let hip = thorax + outward * 0.13;
            let set = if leg % 2 == 0 { side } else { -side };
            let planted = outward * legs.span + Vec3::Z * 0.1 + gait.foot(set, legs.step, 0.14);
            let foot = planted.lerp(hip + outward * 0.22 - Vec3::Y * 0.3, gait.collapse);
            let knee = joint(hip, foot, legs.span * (0.72 - 0.2 * gait.collapse), Vec3::Y + outward * 0.2);
            let shin = round(knee.lerp(foot, 0.45) + outward * 0.05, thickness * 0.7, chitin);
            body.limb(
                4,
                &[round(hip, thickness, chitin), round(knee, thickness * 1.15, band), shin, round(foot, 0.0, chitin)],
            );
        }
    }
    thorax
}

/// All legs, with a banded teardrop of an abdomen.
fn spider(body: &mut Sculpt, gait: Gait) {
    let (chitin, band) = (0x4a1c18, 0xe8883c);
    let thorax =
        arachnid(body, gait, Legs { height: 0.4, span: 0.78, thickness: 0.048, step: 0.22, colors: [chitin, band] });
    let section = |z: f32, radius: f32, color| {
        oval(thorax + vec3(z * 0.08 * gait.wave(1.0, 0.0), -z * 0.22, z), radius, radius * 0.85, color)
    };
    let abdomen = [
        (-0.8, 0.0, band),
        (-0.66, 0.16, chitin),
        (-0.52, 0.24, 0xb04c24),
        (-0.36, 0.25, chitin),
        (-0.2, 0.14, chitin),
    ];
    body.limb(8, &abdomen.map(|(z, radius, color)| section(z, radius, color))).stripe(0xf8e0b0);
}

/// Squat and armoured, under a pulsing sac that it carries high with its nozzle forward.
fn spitter(body: &mut Sculpt, gait: Gait) {
    let (chitin, band, venom) = (0x2c4a50, 0x7ab8a8, 0xb8f038);
    let thorax =
        arachnid(body, gait, Legs { height: 0.34, span: 0.62, thickness: 0.066, step: 0.18, colors: [chitin, band] });
    let swell = 1.0 + 0.05 * gait.wave(1.0, 0.0) - 0.3 * gait.collapse;
    let at = |z: f32, y: f32| thorax + vec3(0.0, y * (1.0 - 0.8 * gait.collapse), z);
    let sac = [
        (-0.16, 0.0, 0.12, chitin),
        (-0.38, 0.1, 0.27, 0x5a9038),
        (-0.45, 0.34, 0.33, venom),
        (-0.33, 0.58, 0.23, venom),
        (-0.13, 0.7, 0.09, chitin),
        (0.12, 0.68, 0.06, 0xf0ffa0),
    ];
    body.limb(7, &sac.map(|(z, y, radius, color)| round(at(z, y), radius * swell, color)));
    for side in SIDES {
        for (z, y) in [(-0.38, 0.52), (-0.55, 0.32)] {
            let root = at(z, y) + Vec3::X * side * 0.22 * swell;
            body.spike(root, root + vec3(side * 0.22, 0.12, -0.12), 0.06, chitin);
        }
    }
}
