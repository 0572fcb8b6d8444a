//! Connects to the display, and turns winit's ways of failing to into one message.

use std::panic;

use anyhow::{Result, anyhow};
use winit::event_loop::EventLoop;

pub fn connect() -> Result<EventLoop<()>> {
    // Winit panics if it cannot load X11's keyboard library, which small installations lack.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let connected = panic::catch_unwind(EventLoop::new);
    panic::set_hook(usual_hook);
    let cause = match connected {
        Ok(Ok(events)) => return Ok(events),
        Ok(Err(error)) => without_source_path(&error.to_string()).to_owned(),
        Err(payload) => payload.downcast_ref::<String>().cloned().unwrap_or_default(),
    };
    Err(anyhow!(
        "cannot open a window, as there is no display or no library for it; `render` and `replay capture` need none \
         ({cause})"
    ))
}

/// Winit's errors start with a place in its own source code.
fn without_source_path(error: &str) -> &str {
    error.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(error, |(_, cause)| cause)
}
