//! A window with a renderer and an egui interface in it. The viewer and the game each fill it with a [`Screen`].

mod display;
mod interface;
mod losses;
mod timings;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use alizarin::glam::UVec2;
use alizarin::{Options, Renderer, Ui};
use anyhow::{Context, Result, ensure};
use egui::{Event, Key};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window, WindowId};

use self::interface::Interface;
pub use self::interface::Tessellator;
use self::losses::Losses;
use self::timings::Timings;

/// X11's limit, past which winit panics.
const LARGEST_SIDE: u32 = i16::MAX as u32;

/// What a window shows.
pub trait Screen {
    /// Reads input from `frame.ui`, moves on and lays out its interface. `Break` closes the window.
    fn update(&mut self, frame: Frame) -> Result<ControlFlow<()>>;

    /// Renders one frame, with the interface that `update` laid out.
    fn draw(&mut self, renderer: &mut Renderer, interface: &Ui) -> Result<()>;

    /// The GPU was lost. The next frame asks the driver for a new one, which may take long or end the program.
    fn interrupt(&mut self) {}
}

pub struct Frame<'a> {
    /// Covers the window, and has all its input.
    pub ui: &'a mut egui::Ui,
    pub renderer: &'a mut Renderer,
    pub window: &'a Window,
    /// Since the last frame.
    pub seconds: f32,
}

/// Shows `screen` until it or the user closes the window. F3 shows the passes' times, and F11 toggles fullscreen.
pub fn run(title: &str, size: Option<UVec2>, options: &Options, screen: &mut dyn Screen) -> Result<()> {
    let UVec2 { x, y } = size.unwrap_or_default();
    ensure!(x.max(y) <= LARGEST_SIDE, "{x}x{y} is too large; a window has at most {LARGEST_SIDE} pixels a side");
    let events = display::connect()?;
    let size = size.map_or(LogicalSize::new(1280, 720).into(), |size| PhysicalSize::new(size.x, size.y).into());
    let mut application = Application { title, size, options, screen, open: None, outcome: Ok(()) };
    events.run_app(&mut application)?;
    application.outcome
}

struct Application<'a> {
    title: &'a str,
    size: Size,
    options: &'a Options,
    screen: &'a mut dyn Screen,
    open: Option<Open>,
    outcome: Result<()>,
}

struct Open {
    renderer: Renderer,
    interface: Interface,
    window: Arc<Window>,
    last_frame: Instant,
    timings: Option<Timings>,
    losses: Losses,
}

impl Application<'_> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<ControlFlow<()>> {
        let attributes = Window::default_attributes().with_title(self.title).with_inner_size(self.size);
        let window = Arc::new(events.create_window(attributes).context("cannot open a window")?);
        let renderer = Renderer::for_window(window.clone(), pixels(&window), self.options)?;
        window.request_redraw();
        let interface = Interface::new(&window);
        self.open
            .insert(Open {
                renderer,
                interface,
                window,
                last_frame: Instant::now(),
                timings: None,
                losses: Losses::default(),
            })
            .follow_display();
        Ok(ControlFlow::Continue(()))
    }

    fn settle(&mut self, events: &ActiveEventLoop, step: Result<ControlFlow<()>>) {
        if !matches!(step, Ok(ControlFlow::Continue(()))) {
            // The renderer must go while the display's connection is still there.
            (self.open, self.outcome) = (None, step.map(drop));
            events.exit();
        }
    }
}

impl ApplicationHandler for Application<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.open.is_none() {
            let opened = self.open(events);
            self.settle(events, opened);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        let step = match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => Ok(ControlFlow::Break(())),
            WindowEvent::RedrawRequested => open.frame_or_loss(self.screen),
            _ => {
                if let WindowEvent::Moved(_) | WindowEvent::Resized(_) | WindowEvent::Focused(_) = event {
                    open.follow_display();
                }
                open.interface.take_event(&open.window, &event);
                open.window.request_redraw();
                return;
            }
        };
        self.settle(events, step);
    }
}

impl Open {
    fn follow_display(&mut self) {
        if let Some(millihertz) = self.window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz()) {
            self.renderer.set_refresh_rate(millihertz as f32 / 1000.0);
        }
    }

    fn frame_or_loss(&mut self, screen: &mut dyn Screen) -> Result<ControlFlow<()>> {
        self.frame(screen).inspect(|_| self.losses.note_frame()).or_else(|error| {
            self.losses.survive(error)?;
            screen.interrupt();
            self.window.request_redraw();
            Ok(ControlFlow::Continue(()))
        })
    }

    fn frame(&mut self, screen: &mut dyn Screen) -> Result<ControlFlow<()>> {
        let Self { renderer, interface, window, last_frame, timings, .. } = self;
        // A minimised window rests until its next event.
        if pixels(window).min_element() == 0 {
            return Ok(ControlFlow::Continue(()));
        }
        renderer.resize(pixels(window))?;
        let seconds = std::mem::replace(last_frame, Instant::now()).elapsed().as_secs_f32();
        let step = interface.lay_out(window, |ui| {
            if was_struck(ui, Key::F11) {
                window.set_fullscreen(window.fullscreen().xor(Some(Fullscreen::Borderless(None))));
            }
            if was_struck(ui, Key::F3) {
                *timings = timings.take().xor(Some(Timings::default()));
            }
            if let Some(timings) = timings {
                timings.show(ui, renderer, seconds);
            }
            screen.update(Frame { ui, renderer, window, seconds })
        })?;
        if step.is_continue() {
            screen.draw(renderer, &interface.tessellator.triangles)?;
            puffin::GlobalProfiler::lock().new_frame();
            window.request_redraw();
        }
        Ok(step)
    }
}

/// Unlike egui's `key_pressed`, it leaves out the repeats of a key that is held.
fn was_struck(ui: &egui::Ui, wanted: Key) -> bool {
    let is_stroke =
        |event: &Event| matches!(*event, Event::Key { key, pressed: true, repeat: false, .. } if key == wanted);
    ui.input(|input| input.events.iter().any(is_stroke))
}

fn pixels(window: &Window) -> UVec2 {
    UVec2::new(window.inner_size().width, window.inner_size().height)
}
