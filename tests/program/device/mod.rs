//! Other GPUs, their faults and long runs, on the Vulkan layer in `tests/imitation`.

mod census;
mod kinds;
mod offscreen;
mod soak;
mod window;

use std::process::Command;

use imitation::Imitating;

use crate::support::succeed;

/// Runs the calling test again in a process of its own, on the layer with these faults, and there runs `body`.
fn alone(test: &str, faults: &str, body: impl FnOnce()) {
    if std::env::var_os("IMITATE_FAULTS").is_some() {
        return body();
    }
    let mut again = Command::new(std::env::current_exe().unwrap());
    let report = succeed(again.args([test, "--exact", "--nocapture"]).with_faults(faults));
    assert!(report.contains("1 passed"), "{report}");
    println!("{report}");
}
