//! The place and the hour: land, obstacles, the perimeter, the sky and the lamps.

use std::f32::consts::FRAC_PI_2;

use alizarin::scene::{Environment, Instance, Light, LightShape, Sky};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::art::noise::{clouds, hash};
use super::art::{props, terrain};
use super::effects::draw_campfire;
use super::lights::lamp;
use super::{HALF_WIDTH, METRES_PER_UNIT, Moment, Stage, facing, to_world};
use crate::arena::Daylight;
use crate::arena::sim::ObstacleKind;

const POSTS_A_SIDE: u32 = 10;
const FENCE_REACH: f32 = HALF_WIDTH + 0.15;
/// The metres between fence posts.
pub const FENCE_SPAN: f32 = 2.0 * FENCE_REACH / POSTS_A_SIDE as f32;

pub fn draw(stage: &mut Stage, moment: &Moment) {
    light_sky(stage, moment.daylight);
    for (model, index) in moment.models.land.iter().zip(0..) {
        stage.show(("land", index), model.at(Affine3A::IDENTITY));
    }
    draw_obstacles(stage, moment);
    (0..4).for_each(|side| draw_perimeter(stage, moment, side));
}

fn light_sky(stage: &mut Stage, daylight: Daylight) {
    let mut open_air = |sky: Vec3, toward: Vec3, color: Vec3, lux: f32| {
        let shape = LightShape::Directional { direction: -toward.normalize(), angular_radius: 0.015 };
        stage.shine(("sun", 0), Light::new(shape, color, lux));
        Environment::Uniform(sky)
    };
    let day = Sky {
        toward_sun: vec3(-0.62, 0.72, 0.2).normalize(),
        sun_illuminance: 3.8,
        sun_radius: 0.012,
        ..Sky::default()
    };
    stage.scene.environment = match daylight {
        Daylight::Day => Environment::Sky(day),
        Daylight::Dusk => open_air(vec3(0.085, 0.125, 0.27), vec3(-0.85, 0.4, 0.25), vec3(1.0, 0.6, 0.3), 4.2),
        Daylight::Night => open_air(vec3(0.018, 0.036, 0.1), vec3(0.58, 0.8, -0.1), vec3(0.3, 0.52, 1.0), 0.85),
    };
}

fn draw_obstacles(stage: &mut Stage, moment: &Moment) {
    let models = moment.models;
    for (obstacle, index) in moment.game.obstacles.iter().zip(0..) {
        let radius = obstacle.radius * METRES_PER_UNIT;
        let reach = obstacle.half_length * METRES_PER_UNIT + radius;
        let (model, scale) = match obstacle.kind {
            ObstacleKind::Rock => (models.boulders[index as usize % 3], vec3(radius, 1.0, reach)),
            ObstacleKind::Wall => (models.walls[index as usize % 3], vec3(1.0, 1.0, reach / props::WALL_REACH)),
            ObstacleKind::Wreck => (models.wrecks[index as usize % 2], Vec3::ONE),
        };
        let place =
            Affine3A::from_scale_rotation_translation(scale, facing(obstacle.axis), to_world(obstacle.center, 0.0));
        stage.show(("obstacle", index), model.at(place));
        moment.blob_shadow(
            stage,
            ("obstacle shadow", index),
            obstacle.center,
            obstacle.axis,
            vec2(radius, reach) + 0.7,
        );
        if obstacle.kind == ObstacleKind::Wreck {
            draw_fire(stage, moment, index, place.transform_point3(props::WRECK_FIRE));
        }
    }
}

fn draw_fire(stage: &mut Stage, moment: &Moment, index: u32, at: Vec3) {
    const TONGUES: u32 = 10;
    if !moment.view.classic {
        draw_campfire(stage, moment, index, at);
    }
    for tongue in (index * TONGUES..(index + 1) * TONGUES).filter(|_| moment.view.classic) {
        let age = (moment.cycles(1.7) + tongue as f32 / TONGUES as f32).fract();
        let stray = Vec2::from_angle(tongue as f32 * 2.4) * 0.17 * (1.0 - 0.6 * age);
        let center = at + vec3(stray.x + 0.2 * age * age, age * 1.1 - 0.25, stray.y);
        let size = vec3(0.13, 0.3, 0.13) * (1.0 - age) + 0.01;
        let flame = moment.models.ball.at(Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, center));
        let glow = vec3(1.9, 1.1, 0.08).lerp(vec3(0.8, 0.06, 0.0), age.sqrt());
        stage.show(("flame", tongue), Instance { glow, casts_shadow: false, group: "ground", ..flame });
    }
    let flicker = (clouds(vec2(moment.cycles(1.0 / 32.0) * 256.0, index as f32), 2, 0) - 0.5) * moment.view.flashes;
    stage.shine(("fire", index), lamp(at + Vec3::Y * 0.7, 0.2, vec3(1.0, 0.42, 0.08), 12.0 * (1.0 + 0.7 * flicker)));
}

/// The fence, the wilderness behind it and a floodlight, on one of the four sides.
fn draw_perimeter(stage: &mut Stage, moment: &Moment, side: u32) {
    let (models, turn) = (moment.models, Quat::from_rotation_y(FRAC_PI_2 * side as f32));
    let stand = |outward: f32, along: f32, yaw: f32, size: f32| {
        let at = turn * vec3(FENCE_REACH + outward, 0.0, along);
        let rotation = turn * Quat::from_rotation_y(yaw);
        Affine3A::from_scale_rotation_translation(Vec3::splat(size), rotation, at.with_y(terrain::height(at.xz())))
    };
    for post in 0..POSTS_A_SIDE {
        let (index, along) = (side * POSTS_A_SIDE + post, post as f32 * FENCE_SPAN - FENCE_REACH);
        stage.show(("post", index), models.fence_post.at(stand(0.0, along, 0.0, 1.0)));
        let model = if post % 4 == 1 { models.snags[index as usize % 2] } else { models.boulders[index as usize % 3] };
        let place = stand(
            2.4 + 2.2 * hash(index, 1),
            along + 2.0 * hash(index, 2),
            6.0 * hash(index, 3),
            0.6 + 0.7 * hash(index, 4),
        );
        stage.show(("wilderness", index), model.at(place));
    }
    let mast = stand(0.7, 6.0, -FRAC_PI_2 - 0.3, 1.0);
    stage.show(("mast", side), models.mast.at(mast));
    if moment.daylight == Daylight::Night {
        let (position, color) = (mast.transform_point3(props::MAST_LAMP), vec3(1.0, 0.9, 0.7));
        let direction = mast.transform_vector3(vec3(0.0, -0.62, 1.0).normalize());
        let shape = LightShape::Spot { position, radius: 0.15, direction, inner_angle: 0.25, outer_angle: 0.7 };
        stage.shine(("floodlight", side), Light { range: 20.0, ..Light::new(shape, color, 110.0) });
        let bulb = mast
            * Affine3A::from_scale_rotation_translation(
                vec3(0.3, 0.12, 0.12),
                Quat::IDENTITY,
                props::MAST_LAMP + Vec3::Y * 0.2,
            );
        stage.show(
            ("bulb", side),
            Instance { glow: color * 8.0, casts_shadow: false, group: "ground", ..models.ball.at(bulb) },
        );
    }
}
