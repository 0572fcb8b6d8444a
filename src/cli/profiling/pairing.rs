//! The renderer reports a frame's GPU track during the next frame. This puts it back beside the scopes that recorded it.

use std::collections::BTreeMap;
use std::sync::Arc;

use puffin::{FrameData, ScopeDetails, StreamInfo, ThreadInfo};

pub const GPU_TRACK: &str = "GPU";
/// Sending one frame is no part of the next.
const SERVER_TRACK: &str = "puffin-server";

/// Holds each frame back until the next has come.
#[derive(Default)]
pub struct Pairing {
    held: Option<Frame>,
    has_given_any: bool,
}

#[derive(Default)]
struct Frame {
    index: u64,
    tracks: BTreeMap<ThreadInfo, StreamInfo>,
    new_names: Vec<Arc<ScopeDetails>>,
}

impl Pairing {
    /// Gives the frame before this one.
    pub fn take(&mut self, frame: &FrameData) -> Option<FrameData> {
        let next = Frame { index: frame.frame_index(), ..Frame::default() };
        let mut earlier = self.held.replace(next);
        let later = self.held.as_mut()?;
        earlier.as_mut().unwrap_or(later).new_names.extend(frame.scope_delta.iter().cloned());
        for (thread, track) in frame.unpacked().ok()?.thread_streams.iter().filter(|(id, _)| id.name != SERVER_TRACK) {
            earlier.as_mut().filter(|_| thread.name == GPU_TRACK).unwrap_or(later).add(thread, track);
        }
        self.has_given_any |= earlier.is_some();
        earlier?.finish()
    }

    /// Gives the last frame, with whatever came after it, such as a capture.
    ///
    /// A viewer opens at the last frame, so one whose GPU track never came is left out, unless there is no other.
    pub fn end(self, rest: Option<&FrameData>) -> Option<FrameData> {
        let mut last = self.held?;
        if let Some(rest) = rest {
            last.new_names.extend(rest.scope_delta.iter().cloned());
            rest.unpacked().ok()?.thread_streams.iter().for_each(|(thread, track)| last.add(thread, track));
        }
        let is_whole = last.tracks.keys().any(|thread| thread.name == GPU_TRACK);
        last.finish().filter(|_| is_whole || !self.has_given_any)
    }
}

impl Frame {
    fn add(&mut self, thread: &ThreadInfo, track: &StreamInfo) {
        self.tracks.entry(thread.clone()).or_default().extend(&track.as_stream_into_ref());
    }

    fn finish(self) -> Option<FrameData> {
        FrameData::new(self.index, self.tracks, self.new_names, false).ok()
    }
}
