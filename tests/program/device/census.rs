//! What the layer says that a window's device holds.

use imitation::Imitating;

use crate::support::desktop::Desktop;

#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    pub presents: u64,
    /// Buffers and images.
    pub objects: u64,
    pub bytes: u64,
    pub extent: [u64; 2],
}

impl Desktop {
    /// Under validation too.
    pub fn with_faults(arguments: &str, faults: &str) -> Self {
        Self::start_with(arguments, |command| command.arg("--validate").with_faults(faults))
    }

    pub fn census(&self) -> Census {
        let Ok(line) = std::fs::read_to_string(self.home.path().join("census")) else { return Census::default() };
        let numbers = Vec::from_iter(line.split(' ').map(|number| number.parse().unwrap()));
        Census { presents: numbers[0], objects: numbers[1], bytes: numbers[2], extent: [numbers[3], numbers[4]] }
    }

    /// Waits until this many more frames have been shown.
    pub fn wait_for_frames(&mut self, frames: u64) -> Census {
        let wanted = self.census().presents + frames;
        self.wait_for("more frames", |desktop| Some(desktop.census()).filter(|census| census.presents >= wanted))
    }

    pub fn wait_for_extent(&mut self, extent: [u64; 2]) {
        self.wait_for(&format!("a frame of {extent:?}"), |desktop| (desktop.census().extent == extent).then_some(()));
    }
}
