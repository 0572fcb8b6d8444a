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

    /// Asks for what `finish` will, in the rehearsal of a frame with no history.
    pub fn rehearse(&mut self, graph: &mut Graph, world: Arc<Image>, request: &Request) -> Result<()> {
        self.finish(graph, world, 1.0, None, &Request { ui: None, ..*request }, &mut Warnings::default())?;
        self.reset();
        Ok(())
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

#[cfg(test)]
mod tests {
    use glam::{UVec2, Vec2, Vec3};

    use super::*;
    use crate::gpu::{Encoding, Format, Gpu, GpuRequest, Instance, Validation};
    use crate::scene::Texture;
    use crate::{Ui, UiMesh, UiVertex};

    #[test]
    fn a_capture_is_the_same_whatever_the_display() {
        let validation = Validation::default();
        let gpu = Gpu::new(Instance::new(None, Some(&validation)).unwrap(), &GpuRequest::default()).unwrap();
        let (size, settings, mut ui) = (UVec2::splat(16), Settings::default(), Ui::default());
        let white = Texture { name: "white".into(), size: UVec2::ONE, pixels: vec![[255; 4]], srgb: false };
        let corners = [Vec2::ZERO, Vec2::X * 8.0, Vec2::Y * 8.0];
        let vertices = corners.map(|position| UiVertex { position, uv: Vec2::ZERO, color: [0, 0, 255, 255] }).into();
        let texture = ui.textures.add(white);
        ui.meshes.push(UiMesh { vertices, indices: vec![0, 1, 2], texture, clip: [UVec2::ZERO, size] });
        let light = Vec::from_iter((0..256).map(|index| (Vec3::new(1.0, 0.5, 0.1) * 1.05f32.powi(index)).extend(1.0)));

        let [sdr, hdr] = [Signal::SDR, Signal::hdr(Encoding::Hdr10, None, [0.0; 2])].map(|signal| {
            let mut graph = Graph::new(&gpu).unwrap();
            let world = Arc::new(Image::new(&gpu, "light", size, Format::Rgba32Float).unwrap());
            graph.commands.upload_image(&world, bytemuck::cast_slice(&light)).unwrap();
            let mut finisher = Finisher::new(&graph.commands).unwrap();
            let request = Request { settings: &settings, finest_stride: 1, size, signal, ui: Some(&ui) };
            let output = finisher.finish(&mut graph, world, 1.0, None, &request, &mut Warnings::default()).unwrap();
            finisher.capture(&mut graph, &output).unwrap()
        });
        assert_eq!((&sdr[..4], sdr[sdr.len() - 4] > 240), (&[0, 0, 255, 255][..], true));
        assert_eq!(sdr, hdr);
        drop(gpu);
        assert_eq!(validation.messages(), [""; 0]);
    }
}
