//! The glTF viewer.

mod controls;
mod loading;
mod navigation;
mod panel;
mod playhead;
mod wipe;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use alizarin::scene::{Camera, Showcase};
use alizarin::{Error, Mode, Options, Renderer, Ui};
use anyhow::{Context, Result};

use self::loading::Loading;
use self::navigation::Navigator;
use self::playhead::Playhead;
use self::wipe::Wipe;
use super::picture;
use super::stage::{Stage, Surroundings};
use super::window::{Frame, Screen};

/// How long the tour stays at each viewpoint.
const TOUR_STOP_SECONDS: f32 = 6.0;
const MODES: [Mode; 3] = [Mode::Classic, Mode::Rtx, Mode::Reference];

pub struct Viewer {
    stage: Stage,
    viewpoint: Viewpoint,
    /// Whether the next frame has nothing in common with the last.
    is_cut: bool,
    playhead: Playhead,
    /// The seconds left at this stop of the tour.
    tour: Option<f32>,
    wipe: Option<Wipe>,
    loading: Option<Loading>,
    shows_panel: bool,
    /// With its extension.
    wants_screenshot: Option<&'static str>,
    panel_had_keys: bool,
    /// The last thing that went wrong or was saved, and its age in seconds.
    notice: Option<(String, f32)>,
    /// For the wipe's renderer.
    options: Options,
}

enum Viewpoint {
    /// One of the stage's own cameras.
    Camera(usize),
    /// All of the stage, whatever the window's shape.
    Framing,
    Free(Navigator),
}

impl Viewer {
    pub fn new(stage: Stage, camera: Option<usize>, seconds: f32, options: &Options) -> Self {
        Self {
            stage,
            viewpoint: camera.map_or(Viewpoint::Framing, Viewpoint::Camera),
            is_cut: false,
            playhead: Playhead::at(seconds),
            tour: None,
            wipe: None,
            loading: None,
            shows_panel: true,
            wants_screenshot: None,
            panel_had_keys: false,
            notice: None,
            options: options.clone(),
        }
    }

    pub fn title(&self) -> String {
        format!("{} - Alizarin", self.stage.name)
    }

    /// Opens a panorama around the model, or starts to load a scene.
    fn open(&mut self, path: PathBuf) {
        if alizarin::image::ImageFormat::from_path(&path).is_ok() {
            self.surround(Surroundings::Panorama(path));
        } else {
            self.loading = Some(Loading::start(path));
        }
    }

    fn show(&mut self, stage: Stage, frame: &mut Frame) {
        if stage.exposure() != self.stage.exposure() {
            frame.renderer.settings.exposure = stage.exposure();
        }
        self.cut_to(if stage.cameras().is_empty() { Viewpoint::Framing } else { Viewpoint::Camera(0) });
        (self.stage, self.playhead) = (stage, Playhead::at(0.0));
        frame.window.set_title(&self.title());
    }

    fn surround(&mut self, surroundings: Surroundings) {
        let outcome = self.stage.surround(surroundings);
        self.report(outcome);
    }

    fn cut_to(&mut self, viewpoint: Viewpoint) {
        (self.viewpoint, self.is_cut) = (viewpoint, true);
    }

    /// The index of the stage's camera after this one, which may be past its last.
    fn next_camera(&self) -> usize {
        if let Viewpoint::Camera(index) = self.viewpoint { index + 1 } else { 0 }
    }

    /// Goes to a built-in scene's next viewpoint, or else to the next scene.
    fn next_stop(&mut self) {
        if self.stage.model().is_none() && self.next_camera() < self.stage.cameras().len() {
            return self.cut_to(Viewpoint::Camera(self.next_camera()));
        }
        let later = Showcase::names().skip_while(|name| *name != self.stage.name).skip(1);
        self.loading = later.chain(Showcase::names()).next().map(|name| Loading::start(name.into()));
    }

    /// Takes the camera over from wherever it is.
    fn navigate(&mut self, change: impl FnOnce(&mut Navigator)) {
        let mut navigator = match std::mem::replace(&mut self.viewpoint, Viewpoint::Framing) {
            Viewpoint::Free(navigator) => navigator,
            _ => Navigator::new(self.stage.scene.camera, self.stage.bounds),
        };
        change(&mut navigator);
        (self.viewpoint, self.tour) = (Viewpoint::Free(navigator), None);
    }

    /// A fault of the user's files leaves the viewer as it was.
    fn report<T>(&mut self, outcome: Result<T>) -> Option<T> {
        let tell = |error: &anyhow::Error| {
            log::error!("{error:#}");
            self.notice = Some((format!("{error:#}"), 0.0));
        };
        outcome.inspect_err(tell).ok()
    }

    fn advance(&mut self, frame: &mut Frame) {
        if let Some(loaded) = self.loading.take_if(|loading| loading.is_done()).map(Loading::finish)
            && let Some(stage) = self.report(loaded)
        {
            self.show(stage, frame);
        }
        self.tour = self.tour.map(|left| left - frame.seconds);
        if self.tour.is_some_and(|left| left < 0.0) {
            self.tour = Some(TOUR_STOP_SECONDS);
            self.next_stop();
        }
        // The path tracer converges only while nothing moves.
        let mut modes = self.wipe.iter().map(|wipe| wipe.mode).chain([frame.renderer.settings.mode]);
        let elapsed = if modes.any(|mode| mode == Mode::Reference) { 0.0 } else { frame.seconds };
        self.playhead.advance(&mut self.stage, elapsed);

        let size = frame.renderer.size().as_vec2();
        let chosen = match &self.viewpoint {
            Viewpoint::Camera(index) => self.stage.camera(*index, self.playhead.seconds),
            Viewpoint::Framing => None,
            Viewpoint::Free(navigator) => Some(navigator.camera),
        };
        self.stage.scene.camera = chosen.unwrap_or_else(|| Camera::framing(self.stage.bounds, size.x / size.y));
    }

    /// A wipe that runs out of memory closes, since the viewer can do without its second renderer.
    fn show_wipe(&mut self, frame: &Frame, is_cut: bool) -> Result<()> {
        let Some(wipe) = &mut self.wipe else { return Ok(()) };
        let shown = wipe.show(frame, &self.stage.scene, is_cut);
        if let Err(Error::OutOfMemory(_)) = shown {
            self.wipe = None;
            self.report(shown.context("the split screen is closed"));
            return Ok(());
        }
        Ok(shown?)
    }

    fn save_screenshot(&mut self, renderer: &mut Renderer, extension: &str) -> Result<()> {
        let mut names = (1..).map(|number| format!("alizarin-{number:03}.{extension}"));
        let name = names.find(|name| !Path::new(name).exists()).context("no name is free")?;
        picture::save(renderer, name.as_ref())?;
        log::info!("saved {name}");
        self.notice = Some((format!("Saved {name}"), 0.0));
        Ok(())
    }
}

impl Screen for Viewer {
    fn update(&mut self, mut frame: Frame) -> Result<ControlFlow<()>> {
        let step = self.take_keys(&mut frame);
        self.take_pointer(&frame);
        self.lay_out_panel(&mut frame);
        self.advance(&mut frame);
        let is_cut = std::mem::take(&mut self.is_cut);
        if is_cut {
            frame.renderer.reset_history();
        }
        self.show_wipe(&frame, is_cut).map(|()| step)
    }

    fn draw(&mut self, renderer: &mut Renderer, interface: &Ui) -> Result<()> {
        let Some(extension) = self.wants_screenshot.take() else {
            return Ok(renderer.render_with_ui(&self.stage.scene, interface)?);
        };
        renderer.render(&self.stage.scene)?;
        let saved = self.save_screenshot(renderer, extension);
        self.report(saved);
        Ok(())
    }
}
