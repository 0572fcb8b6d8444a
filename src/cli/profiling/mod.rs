//! `--profile` and `--puffin-server`.

mod pairing;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

use anyhow::{Context, Result};
use puffin::{FrameData, FrameSinkId, FrameView, GlobalFrameView, GlobalProfiler};

pub use self::pairing::GPU_TRACK;
use self::pairing::Pairing;
use crate::files::{check_room, write_atomically};

/// A long run's file, with room to spare.
const FILE_BYTES: u64 = 8 << 20;

/// Passes paired frames on to the file and the server, as puffin's global profiler does unpaired ones.
static PAIRED: LazyLock<Mutex<GlobalProfiler>> = LazyLock::new(Mutex::default);

/// Collects puffin's frames until it is saved.
pub struct Profiling {
    pairing: Arc<Mutex<Pairing>>,
    sink: FrameSinkId,
    /// The view keeps the last thousand frames and the slowest earlier ones, so a long run stays small.
    recording: Option<(PathBuf, Arc<Mutex<FrameView>>)>,
    _server: Option<puffin_http::Server>,
}

impl Profiling {
    pub fn start(file: Option<&Path>, address: Option<&str>) -> Result<Self> {
        let record = |path: &Path| {
            check_room(path, FILE_BYTES)?;
            let view = Arc::<Mutex<FrameView>>::default();
            let filled = view.clone();
            lock(&PAIRED).add_sink(Box::new(move |frame| lock(&filled).add_frame(frame)));
            anyhow::Ok((path.into(), view))
        };
        let serve = |address| {
            let server = puffin_http::Server::new_custom(
                address,
                |sink| lock(&PAIRED).add_sink(sink),
                |id| drop(lock(&PAIRED).remove_sink(id)),
            );
            let server = server.with_context(|| format!("cannot serve on {address}"))?;
            log::info!("run `puffin_viewer --url {address}` to watch");
            anyhow::Ok(server)
        };
        let (recording, server) = (file.map(record).transpose()?, address.map(serve).transpose()?);
        let pairing = Arc::<Mutex<Pairing>>::default();
        let fed = pairing.clone();
        let sink = GlobalProfiler::lock().add_sink(Box::new(move |frame| pass_on(lock(&fed).take(&frame))));
        puffin::set_scopes_on(recording.is_some() || server.is_some());
        Ok(Self { pairing, sink, recording, _server: server })
    }

    pub fn save(self) -> Result<()> {
        GlobalProfiler::lock().remove_sink(self.sink);
        let rest = GlobalFrameView::default();
        GlobalProfiler::lock().new_frame();
        pass_on(std::mem::take(&mut *lock(&self.pairing)).end(rest.lock().latest_frame().as_deref()));

        let Some((path, view)) = self.recording else { return Ok(()) };
        let (view, mut bytes) = (lock(&view), b"PUF0".to_vec());
        if view.is_empty() {
            log::warn!("nothing was drawn, so {} is left as it was", path.display());
            return Ok(());
        }
        // puffin's own writer loses the names that came with frames since dropped, so the first frame gets them all.
        for (index, frame) in view.all_uniq().enumerate() {
            frame.write_into((index == 0).then(|| view.scope_collection()), &mut bytes)?;
        }
        write_atomically(&path, &bytes)
    }
}

fn pass_on(frame: Option<FrameData>) {
    frame.into_iter().for_each(|frame| lock(&PAIRED).add_frame(frame.into()));
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread has panicked")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_stays_small_and_keeps_its_names() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("long.puffin");
        let profiling = Profiling::start(Some(&path), None).unwrap();
        // The first frame brings the name. It is the quickest, so it is not kept among the slow ones.
        for frame in 0..4000 {
            for _ in 0..if frame == 0 { 1 } else { 200 } {
                puffin::profile_scope!("step");
            }
            puffin::GlobalProfiler::lock().new_frame();
        }
        profiling.save().unwrap();
        let view = puffin::FrameView::read(&mut std::fs::File::open(path).unwrap()).unwrap();
        assert!((1000..=1256).contains(&view.all_uniq().count()));
        assert!(view.scope_collection().fetch_by_name("step").is_some());
    }
}
