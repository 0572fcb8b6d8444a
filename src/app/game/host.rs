//! Puts the game, or a replay, in a window.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use alizarin::glam::UVec2;
use alizarin::scene::Scene;
use alizarin::{Renderer, Ui};
use anyhow::Result;
use winit::window::Fullscreen;

use super::console::other_mode;
use super::shell::Shell;
use super::ui::screen::Screen;
use crate::app::{picture, window};
use crate::arena::look::Look;

/// What runs in the window.
pub trait Program {
    /// Moves on by `seconds`, draws its look and paints over it.
    fn frame(&mut self, shell: &mut Shell, screen: &Screen, seconds: f32) -> Result<()>;

    fn look(&self) -> &Look;

    /// The GPU was lost, and whatever would be missed must be saved now.
    fn interrupt(&mut self, _: &mut Shell) {}

    /// The window has closed, by choice or by a failure.
    fn close(&mut self, shell: &mut Shell);
}

/// Runs a program until it, or the user, closes the window.
pub fn host(program: impl Program, shell: Shell, size: Option<UVec2>, options: &alizarin::Options) -> Result<()> {
    let mut host = Host { program, shell, fullscreen: false, frames: 0, frame_due: Instant::now() };
    let outcome = window::run("Alizarin", size, options, &mut host);
    host.program.close(&mut host.shell);
    host.shell.save_options();
    outcome
}

/// So that a switch of mode in mid-fight waits for no compiler.
pub fn warm_up_other_mode(renderer: &mut Renderer, scene: &Scene) -> Result<()> {
    let mode = renderer.settings.mode;
    renderer.settings.mode = other_mode(mode);
    let warmed = renderer.warm_up(scene);
    renderer.settings.mode = mode;
    Ok(warmed?)
}

struct Host<P> {
    program: P,
    shell: Shell,
    /// What the window was last told.
    fullscreen: bool,
    frames: u64,
    frame_due: Instant,
}

impl<P: Program> window::Screen for Host<P> {
    fn update(&mut self, window::Frame { ui, renderer, window, seconds }: window::Frame) -> Result<ControlFlow<()>> {
        puffin::profile_scope!("frame");
        let (shell, screen) = (&mut self.shell, Screen::new(ui.ctx()));
        // The first frames take long to prepare, and nobody has seen the game yet.
        let seconds = if self.frames < 2 { 0.0 } else { seconds };
        self.frames += 1;
        shell.signal = Some(renderer.status().signal);
        shell.begin_frame(&ui.input(|input| input.events.clone()));
        self.program.frame(shell, &screen, seconds)?;
        shell.end_frame(&screen, seconds);

        renderer.settings.clone_from(&shell.settings);
        renderer.settings.calibrate |= std::mem::take(&mut shell.calibrates);
        if std::mem::take(&mut shell.camera_cut) {
            renderer.reset_history();
        }
        if std::mem::replace(&mut self.fullscreen, shell.options.fullscreen) != self.fullscreen {
            window.set_fullscreen(self.fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        Ok(if shell.wants_to_quit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn draw(&mut self, renderer: &mut Renderer, interface: &Ui) -> Result<()> {
        let scene = self.program.look().scene();
        if self.frames == 1 {
            warm_up_other_mode(renderer, scene)?;
        }
        renderer.render_with_ui(scene, interface)?;
        let shell = &mut self.shell;
        if let Some(extension) = shell.wants_screenshot.take() {
            let saved = shell
                .folders
                .new_file("screenshots", extension)
                .and_then(|path| picture::save(renderer, &path).map(|()| path));
            if let Some(path) = shell.report("Screenshot not saved", saved) {
                log::info!("saved {}", path.display());
                shell.announce("Screenshot saved");
            }
        }
        if let Some(interval) = Duration::from_secs(1).checked_div(shell.options.frame_cap.into()) {
            self.frame_due = (self.frame_due + interval).max(Instant::now());
            std::thread::sleep(self.frame_due.saturating_duration_since(Instant::now()));
        }
        Ok(())
    }

    fn interrupt(&mut self) {
        self.program.interrupt(&mut self.shell);
        self.shell.save_options();
        self.shell.announce("The GPU was reset");
        self.frames = 0;
    }
}
