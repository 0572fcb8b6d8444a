//! Bonuses on the ground: a bright emblem on a dark medallion, or the gun itself.

use alizarin::scene::Instance;
use glam::{Affine3A, Quat, Vec2, Vec3};

use super::art::emblems;
use super::art::noise::{hash, smoothstep};
use super::art::sculpt::rgb;
use super::art::soldier::Gun;
use super::effects::draw_orb;
use super::lights::{family_color, lamp};
use super::{Moment, Stage, to_world};
use crate::arena::sim::BonusKind;

/// Before it expires, a bonus pulses for this long.
const WARNING_SECONDS: f32 = 3.0;

pub fn draw(stage: &mut Stage, moment: &Moment) {
    let (models, rules) = (moment.models, &moment.game.rules);
    for bonus in &moment.game.bonuses {
        let (id, left, beat) = (bonus.id, rules.world.bonus_lifetime - bonus.age, hash(bonus.id, 0));
        let size = smoothstep(0.0, 0.25, bonus.age.min(left)).max(0.01);
        let brightness = if left < WARNING_SECONDS { 0.55 + 0.45 * moment.wave(2.5, 0.0) } else { 1.0 };
        let center = to_world(bonus.position, 0.75 + 0.07 * moment.wave(0.6, beat));
        let toward_camera = stage.scene.camera.rotation * Quat::from_rotation_y(0.3 * moment.wave(0.4, beat));
        let face = Affine3A::from_scale_rotation_translation(Vec3::splat(0.46 * size), toward_camera, center);
        let weapon = &rules.weapons[bonus.weapon];
        let (color, emblem) = if bonus.kind == BonusKind::Weapon {
            let side_on = Quat::from_rotation_z(0.35) * Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
            let mount = Affine3A::from_scale_rotation_translation(Vec3::splat(2.7), side_on, Vec3::new(-0.4, 0.0, 0.5));
            let color = family_color(weapon.shot.family);
            (color, Instance { glow: color * 0.22 * brightness, ..models.gun(Gun::of(weapon)).at(face * mount) })
        } else {
            let mount = Affine3A::from_scale_rotation_translation(Vec3::splat(0.74), Quat::IDENTITY, Vec3::Z * 0.32);
            let color = rgb(emblems::color(bonus.kind));
            (
                color,
                Instance { glow: color * 1.1 * brightness, tint: color, ..models.emblem(bonus.kind).at(face * mount) },
            )
        };
        let rim =
            face * Affine3A::from_scale_rotation_translation(Vec3::new(1.1, 1.1, 0.05), Quat::IDENTITY, Vec3::ZERO);
        // Its own light would be trapped under it if it cast shadows.
        let part = |instance| Instance { casts_shadow: false, group: "bonuses", ..instance };
        let outline = color * 1.4 * brightness;
        let emblem = if moment.view.classic {
            stage.show(("medallion", id), part(models.medallion.at(face)));
            stage.show(("rim", id), part(Instance { glow: outline, ..models.medallion.at(rim) }));
            emblem
        } else {
            draw_orb(stage, moment, id, face * Affine3A::from_scale(Vec3::splat(1.15)), outline, emblem)
        };
        stage.show(("emblem", id), part(emblem));
        stage.shine(("bonus", id), lamp(center + Vec3::Z * -0.3, 0.25, color, 3.0 * size * brightness));
        moment.blob_shadow(stage, ("bonus shadow", id), bonus.position, Vec2::X, Vec2::splat(0.6 * size));
    }
}
