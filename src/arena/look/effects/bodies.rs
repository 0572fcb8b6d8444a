//! What is put on or around a body: ice, heat, and a bonus's glass.

use alizarin::scene::Instance;
use alizarin::scene::effects::{Glow, GlowShape, WarmSpot};
use glam::{Affine3A, Vec3, Vec3Swizzles, vec3};

use crate::arena::look::art::noise::{hash, smoothstep};
use crate::arena::look::{METRES_PER_UNIT, Moment, Stage};
use crate::arena::sim::{BonusKind, Creature};

/// Ice melts away over the last of a freeze.
const THAW_SECONDS: f32 = 0.5;

/// Encases a frozen creature, or shows its heat to Monster Vision. The frozen have none.
pub fn dress_creature(stage: &mut Stage, moment: &Moment, creature: &Creature, body: &mut Instance) {
    let (game, art) = (moment.game, &moment.models.effects);
    if game.is_frozen() {
        let bounds = art.bounds[game.rules.breeds[creature.breed].species as usize];
        let solid = smoothstep(0.0, THAW_SECONDS, game.seconds_left(BonusKind::Freeze, 0)).max(0.01);
        // Legs may stick out, so that neighbours' blocks overlap less.
        let radii = (bounds.size() * 0.45 + 0.14).min(Vec3::splat(0.58)).with_y((0.82 * bounds.max.y + 0.1) * solid);
        let around = Affine3A::from_translation(bounds.center().with_y(0.0)) * Affine3A::from_scale(radii);
        let turned = Affine3A::from_rotation_y(6.0 * hash(creature.id, 7));
        let block = art.ice_blocks[creature.id as usize % 3].at(body.transform * around * turned);
        stage.show(("ice", creature.id), Instance { casts_shadow: false, glow: vec3(0.006, 0.03, 0.062), ..block });
        (body.tint, body.opacity) = (body.tint * vec3(1.5, 1.6, 1.9), 1.0);
    } else if game.progress.traits.monster_vision > 0.0 {
        (body.material, body.opacity) = (art.warm_hide, 1.0);
        let radius = 1.3 * creature.radius.abs() * METRES_PER_UNIT;
        let spot = WarmSpot { center: body.transform.translation.xz(), radius, heat: 0.3 };
        stage.scene.effects.ground.iter_mut().for_each(|ground| ground.warm_spots.push(spot));
    }
}

/// A ball of dark glass with a bright outline, placed as a ball of radius 1. Returns its emblem as foil.
pub fn draw_orb(
    stage: &mut Stage,
    moment: &Moment,
    id: u32,
    place: Affine3A,
    glow: Vec3,
    emblem: Instance,
) -> Instance {
    let art = &moment.models.effects;
    stage.show(("orb", id), Instance { casts_shadow: false, ..art.orb.at(place) });
    let shape = GlowShape::Bubble { center: place.translation.into(), radius: 1.08 * place.x_axis.length() };
    // The night has nothing for the glass to reflect, so a studio's highlight shows that it is round.
    let center = place.transform_point3(vec3(0.42, 0.52, 0.9));
    let highlight = Glow::new(GlowShape::Ball { center, radius: 0.13 * place.x_axis.length() }, Vec3::splat(1.1));
    stage.scene.effects.glows.extend([Glow::new(shape, glow), highlight]);
    // The glass darkens it, which its glow makes up for.
    Instance { material: art.foil, glow: emblem.glow * 2.0, ..emblem }
}
