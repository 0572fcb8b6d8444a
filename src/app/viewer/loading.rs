//! Opens a scene on another thread, so that the window stays alive.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::JoinHandle;

use anyhow::{Result, anyhow};

use crate::app::stage::{Stage, Surroundings};

pub struct Loading {
    thread: JoinHandle<Result<Stage>>,
    percent: Arc<AtomicU32>,
}

impl Loading {
    pub fn start(source: PathBuf) -> Self {
        let percent = Arc::new(AtomicU32::new(0));
        let reported = percent.clone();
        let progress = move |done, total: usize| reported.store((100 * done / total.max(1)) as u32, Ordering::Relaxed);
        let thread = std::thread::spawn(move || {
            let mut stage = Stage::open(&source, progress)?;
            stage.surround(stage.usual_surroundings(Surroundings::Studio))?;
            Ok(stage)
        });
        Self { thread, percent }
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.percent.load(Ordering::Relaxed) as f32 / 100.0
    }

    pub fn is_done(&self) -> bool {
        self.thread.is_finished()
    }

    pub fn finish(self) -> Result<Stage> {
        self.thread.join().unwrap_or_else(|_| Err(anyhow!("the loader crashed")))
    }
}
