//! A progress bar on a terminal, for work that turns out to take long.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(400);

/// It vanishes when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(label: &'static str) -> Self {
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len} {eta}").expect("a valid template");
        Self(ProgressBar::no_length().with_style(style).with_prefix(label).with_finish(ProgressFinish::AndClear))
    }

    pub fn set(&self, done: usize, total: usize) {
        if self.0.elapsed() > PATIENCE {
            self.0.set_length(total as u64);
            self.0.set_position(done as u64);
        }
    }
}
