//! `--profile` and `--puffin-server`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use puffin::GlobalFrameView;

use crate::files::{check_writable, write_atomically};

/// Collects puffin's frames for as long as it lives.
pub struct Profiling {
    /// The view keeps the last thousand frames and the slowest earlier ones, so a long run stays small.
    recording: Option<(PathBuf, GlobalFrameView)>,
    _server: Option<puffin_http::Server>,
}

impl Profiling {
    pub fn start(file: Option<&Path>, server: Option<&str>) -> Result<Self> {
        file.map(check_writable).transpose()?;
        let serve = |address| {
            let server = puffin_http::Server::new(address).with_context(|| format!("cannot serve on {address}"))?;
            log::info!("run `puffin_viewer --url {address}` to watch");
            anyhow::Ok(server)
        };
        let server = server.map(serve).transpose()?;
        puffin::set_scopes_on(file.is_some() || server.is_some());
        Ok(Self { recording: file.map(|path| (path.into(), GlobalFrameView::default())), _server: server })
    }

    pub fn save(self) -> Result<()> {
        let Some((path, view)) = self.recording else { return Ok(()) };
        // Whatever came after the last frame, such as a capture.
        puffin::GlobalProfiler::lock().new_frame();
        let (view, mut bytes) = (view.lock(), b"PUF0".to_vec());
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
