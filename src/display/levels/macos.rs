//! The extended dynamic range of the window's `NSScreen`, which changes with the backlight from frame to frame.

use objc2::rc::Retained;
use objc2::runtime::AnyObject;
use objc2::{MainThreadMarker, msg_send};
use raw_window_handle::RawWindowHandle;

use super::Levels;
use crate::gpu::Window;

/// macOS gives only ratios to white, so this is nominal.
const WHITE_NITS: f32 = 100.0;

pub struct Probe {
    /// The `NSView`'s address, which unlike a pointer may go to another thread.
    view: usize,
    levels: Option<Levels>,
}

impl Probe {
    /// `window` must outlive it.
    pub fn new(window: &dyn Window) -> Option<Self> {
        let RawWindowHandle::AppKit(window) = window.window_handle().ok()?.as_raw() else { return None };
        let mut probe = Self { view: window.ns_view.as_ptr().expose_provenance(), levels: None };
        probe.levels();
        Some(probe)
    }

    /// AppKit answers only on the main thread; on another, the last answer stands.
    pub fn levels(&mut self) -> Option<Levels> {
        self.levels = MainThreadMarker::new().and_then(|main| self.ask(main)).or(self.levels);
        self.levels
    }

    fn ask(&self, _: MainThreadMarker) -> Option<Levels> {
        // SAFETY: the view is alive, this is the main thread, and each message has the type that AppKit declares.
        let (headroom, potential): (f64, f64) = unsafe {
            let view = &*std::ptr::with_exposed_provenance::<AnyObject>(self.view);
            let window: Option<Retained<AnyObject>> = msg_send![view, window];
            let screen: Option<Retained<AnyObject>> = msg_send![&*window?, screen];
            let screen = screen?;
            (
                msg_send![&*screen, maximumExtendedDynamicRangeColorComponentValue],
                msg_send![&*screen, maximumPotentialExtendedDynamicRangeColorComponentValue],
            )
        };
        // The headroom stays at 1 until something is presented in HDR, so the potential one decides.
        let (peak_nits, is_hdr) = (WHITE_NITS * headroom as f32, potential > 1.0);
        Some(Levels { white_nits: WHITE_NITS, peak_nits, is_hdr, is_absolute: false })
    }
}
