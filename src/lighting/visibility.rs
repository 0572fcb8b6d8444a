//! The raster pass: which triangle each pixel sees.

use std::sync::Arc;

use glam::Vec3;

use super::Stage;
use crate::error::Result;
use crate::gpu::shared::{
    FEATURE_CUTOUTS, FEATURE_RAYS, MATERIAL_BLENDED, MATERIAL_DOUBLE_SIDED, MATERIAL_MASKED, View,
};
use crate::gpu::{Attachments, Blend, Buffer, Commands, Cull, Draw, Format, Image, shaders};
use crate::graph::Graph;
use crate::resident::PlacedInstance;
use crate::scene::Bounds;

const NAME: &str = "drawn instances";

pub struct Rasterizer {
    drawn_instances: Buffer,
}

/// Instances that agree in this are one draw. Those that agree in its first two are one pass.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Batch {
    discards: bool,
    group: &'static str,
    cull: Cull,

    mesh: u32,
}

impl Rasterizer {
    pub fn new(commands: &Commands) -> Result<Self> {
        Ok(Self { drawn_instances: Buffer::array::<u32>(commands.gpu(), NAME, 4096)? })
    }

    pub fn draw(&mut self, graph: &mut Graph, stage: &Stage) -> Result<Arc<Image>> {
        let visibility = graph.image("visibility", Format::Rg32Uint, stage.world)?;
        let depth = graph.image("depth", Format::Depth, stage.world)?;
        let traces = graph.features & FEATURE_RAYS;
        let planes = frustum(&stage.frame.view);
        let visible =
            stage.scene.instances().filter(|(_, placed)| planes.iter().all(|plane| reaches(placed.bounds, plane)));
        let mut visible: Vec<_> = visible.map(|(slot, placed)| (batch(placed, traces != 0), slot, placed)).collect();
        visible.sort_unstable_by_key(|&(batch, slot, _)| (batch, slot));
        let slots: Vec<_> = visible.iter().map(|&(_, slot, _)| slot).collect();
        graph.commands.upload_growing(&mut self.drawn_instances, NAME, &slots)?;

        let mut target =
            Attachments { color: &visibility, depth: Some(&depth), extent: stage.world.extent, clear: true };
        if visible.is_empty() {
            graph.commands.clear_image(&visibility);
        }
        let mut draw = |group, discards, draws: &[Draw]| {
            graph
                .pass(group, &shaders::VISIBILITY)
                .features(if discards { traces | FEATURE_CUTOUTS } else { 0 })
                .with(stage)
                .read("drawn_instances", &self.drawn_instances)
                .draw(&target, Blend::Replace, draws)
                .inspect(|()| target.clear = false)
        };
        let mut first = 0;
        for pass in visible.chunk_by(|(a, ..), (b, ..)| (a.discards, a.group) == (b.discards, b.group)) {
            let draws = pass.chunk_by(|(a, ..), (b, ..)| a == b).map(|instances| {
                let (batch, _, placed) = instances[0];
                first += instances.len() as u32;
                Draw {
                    index_buffer: &placed.topology.raster_indices,
                    indices: 0..3 * placed.topology.triangle_count,
                    instances: first - instances.len() as u32..first,
                    cull: batch.cull,
                    scissor: None,
                }
            });
            let Batch { discards, group, .. } = pass[0].0;
            draw(group, discards, &draws.collect::<Vec<_>>())?;
        }
        if stage.runs_idle_passes() {
            draw("cutouts", true, &[])?;
        }
        Ok(visibility)
    }
}

fn batch(placed: &PlacedInstance, traces: bool) -> Batch {
    Batch {
        discards: if traces {
            placed.material_flags & (MATERIAL_MASKED | MATERIAL_BLENDED) != 0
        } else {
            placed.may_be_passed()
        },
        group: placed.group,
        cull: match placed.is_mirrored() {
            _ if placed.material_flags & MATERIAL_DOUBLE_SIDED != 0 => Cull::Nothing,
            false => Cull::Clockwise,
            true => Cull::CounterClockwise,
        },
        mesh: placed.mesh.slot() as u32,
    }
}

/// The near plane and the four sides, each as an inward normal and a point on it, with a pixel to spare for jitter.
fn frustum(view: &View) -> [(Vec3, Vec3); 5] {
    let side = |across: Vec3, pixels: u32| {
        let across = across * (1.0 + 2.0 / pixels as f32);
        (
            view.forward * (1.0 - view.orthographic) - across / across.length_squared(),
            view.position + across * view.orthographic,
        )
    };
    let (width, height) = view.extent.into();
    let near = (view.forward, view.position + view.forward * view.near);
    [near, side(view.right, width), side(-view.right, width), side(view.down, height), side(-view.down, height)]
}

fn reaches(bounds: Bounds, &(normal, point): &(Vec3, Vec3)) -> bool {
    (bounds.center() - point).dot(normal) + 0.5 * bounds.size().dot(normal.abs()) >= 0.0
}
