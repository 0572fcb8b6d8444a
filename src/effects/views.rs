//! The debug views of the ground, the light on it, and the smoke.

use crate::error::Result;
use crate::gpu::shared::*;
use crate::gpu::{Image, shaders};
use crate::graph::Graph;
use crate::lighting::{DebugView, GBuffer, Signals, Stage};

/// A view's number in `effects/views.h`, unless it is one of the lighting's, which show no effects in the air.
pub fn number(view: DebugView) -> Option<u32> {
    Some(match view {
        DebugView::Off | DebugView::Raw => SHOWS_PICTURE,
        DebugView::SubstrateNormal => SHOWS_SUBSTRATE_NORMAL,
        DebugView::FluidNormal => SHOWS_FLUID_NORMAL,
        DebugView::Freshness => SHOWS_FRESHNESS,
        DebugView::BloodDepth => SHOWS_BLOOD_DEPTH,
        DebugView::Reflections => SHOWS_REFLECTIONS,
        DebugView::Direct => SHOWS_DIRECT,
        DebugView::DirectUnshadowed => SHOWS_DIRECT_UNSHADOWED,
        DebugView::Visibility => SHOWS_VISIBILITY,
        DebugView::Roughness => SHOWS_ROUGHNESS,
        DebugView::Height => SHOWS_HEIGHT,
        DebugView::Materials => SHOWS_MATERIALS,
        DebugView::Ambient => SHOWS_AMBIENT,
        DebugView::NoDirect => SHOWS_NO_DIRECT,
        DebugView::SmokeDensity => SHOWS_SMOKE_DENSITY,
        DebugView::SmokeHeat => SHOWS_SMOKE_HEAT,
        DebugView::SmokeFlow => SHOWS_SMOKE_FLOW,
        DebugView::SmokeLight => SHOWS_SMOKE_LIGHT,
        _ => return None,
    })
}

pub fn show(
    graph: &mut Graph,
    stage: &Stage,
    gbuffer: &GBuffer,
    signals: &Signals,
    [shadows, composed]: [&Image; 2],
    view: u32,
) -> Result<()> {
    graph
        .pass("effects-view", &shaders::EFFECTS_VIEW)
        .with(stage)
        .with(gbuffer)
        .read("shadows", shadows)
        .with(signals)
        .write("composed", composed)
        .constants(EffectsMapConstants { view, light_count: stage.scene.light_table_lengths().0 })
        .dispatch(stage.world.extent)
}
