//! The soldiers, and the lights that they carry.

use alizarin::scene::{Instance, Light, LightShape};
use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use super::art::noise::smoothstep;
use super::art::sculpt::rgb;
use super::art::soldier::{CYCLE_LENGTH, GUN_MOUNT, Gun};
use super::lights::lamp;
use super::{METRES_PER_UNIT, Moment, Stage, facing, to_world};
use crate::arena::Daylight;
use crate::arena::sim::{BonusKind, Event, MAX_PLAYERS, Player, first_obstacle};

/// Each player's colour, as sRGB `0xRRGGBB`. None is red, which blood would hide.
pub const PLAYER_COLORS: [u32; MAX_PLAYERS] = [0x38b8ff, 0xffc830, 0x50e080, 0xff78d8];
/// Slower than this, in units a second, he stands.
const STANDING_SPEED: f32 = 12.0;
const SIGHT_REACH: f32 = 500.0;

/// Where a laser sight starts and ends, if the player has one.
pub fn sight(moment: &Moment, player: &Player) -> Option<[Vec2; 2]> {
    (moment.game.progress.traits.laser_sight > 0.0).then(|| {
        let muzzle = moment.between(player.previous, player.position) + player.muzzle() - player.position;
        let reach = first_obstacle(&moment.game.obstacles, muzzle, player.heading, SIGHT_REACH).unwrap_or(SIGHT_REACH);
        [muzzle, muzzle + player.heading * reach]
    })
}

pub fn draw(stage: &mut Stage, moment: &Moment) {
    for (index, player) in moment.game.players.iter().enumerate() {
        let position = moment.between(player.previous, player.position);
        draw_soldier(stage, moment, index, player, position);
        shine_lights(stage, moment, index, player, position);
    }
}

fn draw_soldier(stage: &mut Stage, moment: &Moment, index: usize, player: &Player, position: Vec2) {
    let (models, id) = (moment.models, index as u32);
    let fading = |seconds: f32, matches: &dyn Fn(&Event) -> bool| {
        let latest = moment.happenings().filter(|happening| matches(happening.event)).last();
        latest.map_or(0.0, |happening| smoothstep(seconds, 0.0, happening.age))
    };
    let recoil = fading(0.14, &|event| matches!(*event, Event::Fired { player, .. } if player == index));
    let pain =
        fading(0.25, &|event| matches!(*event, Event::PlayerHurt { player, shielded: false, .. } if player == index));
    let upright = fading(0.6, &|event| matches!(*event, Event::PlayerDied { player, .. } if player == index));
    let fallen = if player.is_alive() { 0.0 } else { 1.0 - upright };
    let stand = |heading: Vec2, lift: f32| {
        let rotation = facing(heading) * Quat::from_rotation_x(-1.5 * fallen);
        Affine3A::from_rotation_translation(rotation, to_world(position, lift + 0.15 * fallen))
    };

    let running = player.is_alive() && player.velocity.length() > STANDING_SPEED;
    // Retreating, he runs backward and keeps his hips toward the enemy.
    let forward = player.velocity.dot(player.heading).signum();
    let cycles = forward * player.stride * METRES_PER_UNIT / CYCLE_LENGTH;
    let legs = match running {
        true => models.running_legs.looped(cycles).at(stand(player.velocity * forward, 0.0)),
        false => models.standing_legs.at(stand(player.heading, 0.0)),
    };
    let bob =
        if running { 0.035 * (cycles * 2.0 * std::f32::consts::TAU).cos() } else { 0.008 * moment.wave(0.4, 0.0) };
    let torso = stand(player.heading, bob) * Affine3A::from_translation(Vec3::NEG_Z * 0.05 * recoil);
    let weapon = &moment.game.rules.weapons[player.weapon];
    let lowered = (std::f32::consts::PI * player.reloading / weapon.reload.max(0.01)).sin().max(0.0).sqrt();
    let tilt = Quat::from_rotation_y(0.9 * lowered) * Quat::from_rotation_x(0.3 * lowered - 0.08 * recoil);
    let gun = torso * Affine3A::from_rotation_translation(tilt, GUN_MOUNT - Vec3::Z * 0.06 * recoil);

    let (color, glow) = (rgb(PLAYER_COLORS[index]), vec3(0.9, 0.05, 0.03) * pain * moment.view.flashes);
    // A trace of glow keeps a player easy to find in the dark and in a crowd.
    let beacon = color * 0.04 * (1.0 - fallen);
    stage.show(("legs", id), Instance { glow, ..legs });
    stage.show(("torso", id), Instance { glow, ..models.torso.at(torso) });
    stage.show(("armour", id), Instance { glow: glow + beacon, tint: color, ..models.armour.at(torso) });
    stage.show(("gun", id), models.gun(Gun::of(weapon)).at(gun));
    if player.is_alive() {
        let place = Affine3A::from_translation(to_world(position, 0.1)) * Affine3A::from_scale(Vec3::splat(0.68));
        stage.show(("marker", id), Instance { glow: color * 0.7, casts_shadow: false, ..models.ring.at(place) });
    }
    moment.blob_shadow(stage, ("player shadow", id), position, player.heading, Vec2::splat(0.8));
}

fn shine_lights(stage: &mut Stage, moment: &Moment, index: usize, player: &Player, position: Vec2) {
    let (game, id) = (moment.game, index as u32);
    let overhead = to_world(position, 2.7);
    if game.progress.traits.aura > 0.0 {
        let shape = LightShape::Ring { center: to_world(position, 0.9), axis: Vec3::Y, ring_radius: 1.2, radius: 0.3 };
        let light = Light::new(shape, vec3(0.14, 1.0, 0.1), 11.0 + 3.0 * moment.wave(0.5, 0.0));
        stage.shine(
            ("aura", id),
            Light {
                range: game.rules.world.aura_radius.max(1.0) * METRES_PER_UNIT * 1.3,
                reflection_gain: 0.1,
                ..light
            },
        );
    }
    if !player.is_alive() {
        return;
    }
    let shield = game.seconds_left(BonusKind::Shield, index).min(1.0);
    // A lamp with no body of its own must not show in the blood.
    let unseen = |light| Light { reflection_gain: 0.1, ..light };
    stage.shine(("shield", id), unseen(lamp(overhead, 0.4, vec3(0.15, 0.8, 1.0), 9.0 * shield)));
    if moment.daylight != Daylight::Night {
        return;
    }
    let direction = vec3(player.heading.x, -0.2, player.heading.y).normalize();
    let helmet = to_world(position + player.heading * 12.0, 1.85);
    let shape = LightShape::Spot { position: helmet, radius: 0.05, direction, inner_angle: 0.15, outer_angle: 0.5 };
    stage.shine(("torch", id), Light { range: 16.0, ..Light::new(shape, vec3(1.0, 0.93, 0.8), 130.0) });
    stage.shine(("fill", id), unseen(lamp(overhead + Vec3::Z * 0.8, 0.3, vec3(0.8, 0.85, 1.0), 3.0)));
}
