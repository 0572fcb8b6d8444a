//! Wayland's `color-management-v1`: the description that the compositor prefers for the window's surface.

use raw_window_handle::{RawDisplayHandle, RawWindowHandle};
use wayland_backend::client::{Backend, ObjectId};
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle, delegate_noop};
use wayland_protocols::wp::color_management::v1::client::{
    wp_color_management_surface_feedback_v1::{self as feedback, WpColorManagementSurfaceFeedbackV1 as Feedback},
    wp_color_manager_v1::WpColorManagerV1 as Manager,
    wp_image_description_info_v1::{self as information, WpImageDescriptionInfoV1 as Information},
    wp_image_description_v1::{self as description, WpImageDescriptionV1 as Description},
};

use super::Levels;
use crate::gpu::Window;

/// A queue of its own on the window's connection, so the window's events are left alone.
pub struct Probe {
    queue: EventQueue<Heard>,
    heard: Heard,
    feedback: Feedback,
    manager: Manager,
}

#[derive(Default)]
struct Heard {
    levels: Option<Levels>,
    /// Of the description that is arriving.
    white_nits: u32,
    peak_nits: u32,
}

impl Probe {
    /// `window` must outlive it.
    pub fn new(window: &dyn Window) -> Option<Self> {
        let (RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(window)) =
            (window.display_handle().ok()?.as_raw(), window.window_handle().ok()?.as_raw())
        else {
            return None;
        };
        // SAFETY: the handles are a live `wl_display` and `wl_surface`, and the caller keeps their window alive.
        let (backend, surface) = unsafe {
            (
                Backend::from_foreign_display(display.display.as_ptr().cast()),
                ObjectId::from_ptr(WlSurface::interface(), window.surface.as_ptr().cast()).ok()?,
            )
        };
        let connection = Connection::from_backend(backend);
        let (globals, queue) = registry_queue_init(&connection).ok()?;
        let surface = WlSurface::from_id(&connection, surface).ok()?;
        let manager: Manager = globals.bind(&queue.handle(), 1..=1, ()).ok()?;
        let feedback = manager.get_surface_feedback(&surface, &queue.handle(), ());
        feedback.get_preferred(&queue.handle(), ());
        let mut probe = Self { queue, heard: Heard::default(), feedback, manager };
        // One trip for the description and one for its contents, so that the first frame is already right.
        for _ in 0..2 {
            probe.queue.roundtrip(&mut probe.heard).ok()?;
        }
        Some(probe)
    }

    /// It never blocks: the window's event loop and the driver read the socket.
    pub fn levels(&mut self) -> Option<Levels> {
        self.queue.dispatch_pending(&mut self.heard).ok()?;
        self.heard.levels
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        self.feedback.destroy();
        self.manager.destroy();
    }
}

impl Dispatch<Feedback, ()> for Heard {
    fn event(_: &mut Self, feedback: &Feedback, event: feedback::Event, _: &(), _: &Connection, queue: &Queue) {
        if let feedback::Event::PreferredChanged { .. } = event {
            feedback.get_preferred(queue, ());
        }
    }
}

impl Dispatch<Description, ()> for Heard {
    fn event(
        heard: &mut Self,
        preferred: &Description,
        event: description::Event,
        _: &(),
        _: &Connection,
        queue: &Queue,
    ) {
        match event {
            description::Event::Ready { .. } => drop(preferred.get_information(queue, ())),
            _ => heard.levels = None,
        }
        preferred.destroy();
    }
}

impl Dispatch<Information, ()> for Heard {
    fn event(heard: &mut Self, _: &Information, event: information::Event, _: &(), _: &Connection, _: &Queue) {
        match event {
            information::Event::Luminances { reference_lum, .. } => heard.white_nits = reference_lum,
            information::Event::TargetLuminance { max_lum, .. } => heard.peak_nits = max_lum,
            information::Event::Done => {
                let [white_nits, peak_nits] =
                    [&mut heard.white_nits, &mut heard.peak_nits].map(|nits| std::mem::take(nits) as f32);
                heard.levels =
                    Some(Levels { white_nits, peak_nits, is_hdr: peak_nits > white_nits, is_absolute: false });
            }
            _ => {}
        }
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Heard {
    fn event(_: &mut Self, _: &WlRegistry, _: wl_registry::Event, _: &GlobalListContents, _: &Connection, _: &Queue) {}
}

delegate_noop!(Heard: ignore Manager);

type Queue = QueueHandle<Heard>;
