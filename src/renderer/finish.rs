//! The end of a frame: from the world's light to what the window shows.

use std::sync::Arc;

use super::frame::Request;
use super::warnings::Warnings;
use super::{Mode, Settings};
use crate::display::{Exposed, Grade, Signal, ToneMap, ToneMapper, UiPainter};
use crate::error::Result;
use crate::gpu::{Commands, Image};
use crate::graph::Graph;

pub struct Output {
    /// Its world is linear light, times `pre_exposure`.
    pub exposed: Exposed,
    pub pre_exposure: f32,
    /// The finished picture, as `signal` says.
    pub encoded: Arc<Image>,
    pub signal: Signal,
    has_ui: bool,
}

pub struct Finisher {
    tone_mapper: ToneMapper,
    ui: UiPainter,
}

impl Finisher {
    pub fn new(commands: &Commands) -> Result<Self> {
        Ok(Self { tone_mapper: ToneMapper::new(commands)?, ui: UiPainter::new(commands)? })
    }

    pub fn reset(&mut self) {
        self.tone_mapper.reset();
    }

    pub fn finish(
        &mut self,
        graph: &mut Graph,
        world: Arc<Image>,
        pre_exposure: f32,
        overlay: Option<Arc<Image>>,
        &Request { settings, size, signal, ui, .. }: &Request,
        warnings: &mut Warnings,
    ) -> Result<Output> {
        let (exposed, picture) = graph.scope("present", |graph| {
            let mut exposed = self.tone_mapper.expose(graph, world, grade(settings, pre_exposure))?;
            exposed.overlay = overlay;
            if settings.glare > 0.0 && settings.debug_view.shows_light() && settings.mode != Mode::Classic {
                warnings.optional("glare", || exposed.add_glare(graph, settings.glare))?;
            }
            let picture = match settings.calibrate && signal.is_hdr() {
                true => signal.calibration_picture(graph, size)?,
                false => exposed.tone_map(graph, size, &signal)?,
            };
            Ok((exposed, picture))
        })?;
        if let Some(ui) = ui {
            graph.scope("hud", |graph| self.ui.upload(graph, ui).and_then(|()| self.ui.paint(graph, &picture)))?;
        }
        let encoded =
            if signal.is_hdr() { graph.scope("present", |graph| signal.encode(graph, &picture))? } else { picture };
        Ok(Output { exposed, pre_exposure, encoded, signal, has_ui: ui.is_some() })
    }

    /// The last frame's pixels in SDR. One that was shown in HDR is finished again, so it looks the same.
    pub fn capture(&self, graph: &mut Graph, output: &Output) -> Result<Vec<u8>> {
        graph.scope("hold", |graph| {
            if !output.signal.is_hdr() {
                return graph.commands.download_image(&output.encoded);
            }
            let picture = output.exposed.tone_map(graph, output.encoded.extent(), &Signal::SDR)?;
            if output.has_ui {
                self.ui.paint(graph, &picture)?;
            }
            graph.commands.download_image(&picture)
        })
    }
}

fn grade(settings: &Settings, pre_exposure: f32) -> Grade {
    if !settings.debug_view.shows_light() {
        return Grade { gain: 1.0 / pre_exposure, is_metered: false, curve: ToneMap::Clip, gamma: 1.0 };
    }
    let gain = settings.exposure.exp2() / if settings.auto_exposure { 1.0 } else { pre_exposure };
    let curve = if settings.mode == Mode::Classic { ToneMap::Clip } else { settings.tone_map };
    Grade { gain, is_metered: settings.auto_exposure, curve, gamma: settings.gamma }
}
