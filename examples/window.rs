//! A lit sphere in a window: `cargo run --release --example window`.

use std::sync::Arc;

use alizarin::glam::{Affine3A, UVec2, Vec2, Vec3};
use alizarin::scene::{Material, Mesh, Scene};
use alizarin::{Error, Options, Renderer};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

struct App(Scene, Option<(Renderer, Arc<Window>)>);

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let window = Arc::new(events.create_window(Window::default_attributes()).expect("a window"));
        let size = UVec2::from(<[u32; 2]>::from(window.inner_size()));
        self.1 = Some((Renderer::for_window(window.clone(), size, &Options::default()).expect("a renderer"), window));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((renderer, window)) = &mut self.1 else { return };
        match event {
            WindowEvent::Resized(size) => renderer.resize(UVec2::new(size.width, size.height)).expect("a valid size"),
            WindowEvent::RedrawRequested => match renderer.render(&self.0) {
                // The next frame makes a new device.
                Err(lost @ Error::DeviceLost { .. }) => eprintln!("{lost}"),
                drawn => drawn.expect("a frame"),
            },
            WindowEvent::CloseRequested => events.exit(),
            _ => {}
        }
        window.request_redraw();
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.1 = None;
    }
}

fn main() -> Result<(), winit::error::EventLoopError> {
    let mut scene = Scene::default();
    scene.add_object(Mesh::sphere(1.0), Material::dielectric(Vec3::new(0.6, 0.03, 0.05), 0.15), Affine3A::IDENTITY);
    scene.add_object(Mesh::plane(Vec2::splat(40.0)), Material::default(), Affine3A::from_translation(Vec3::NEG_Y));
    EventLoop::new()?.run_app(&mut App(scene, None))
}
