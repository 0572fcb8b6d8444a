//! Where a frame's time goes: nested marks, timed on the CPU and the GPU, and reported to puffin.

use std::collections::{HashMap, VecDeque};

use puffin::{GlobalProfiler, NanoSecond, ScopeDetails, ScopeId, Stream, StreamInfo, ThreadInfo, ThreadProfiler};

/// What one pass, or one group of passes, cost in a frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PassTiming {
    /// Its label, which puffin and graphics debuggers show too. A frame may have several of one name.
    pub name: &'static str,
    /// How many groups it lies within. Those at depth 0 add up to the frame.
    pub depth: usize,
    /// Milliseconds on the GPU; 0 if the device has no timer.
    pub gpu_ms: f64,
    /// Milliseconds spent recording it.
    pub cpu_ms: f64,
}

/// What the GPU measured in one frame.
pub(crate) struct Readings {
    /// In nanoseconds after the first.
    pub timestamps: Vec<u64>,
    pub tallies: Vec<u32>,
}

struct Mark {
    name: &'static str,
    depth: usize,
    /// What it did, as in `draws=3`. It is absent if puffin was off.
    detail: Option<String>,
    /// A count that only the GPU knows: its name, and its index in the frame's tallies.
    tally: Option<(&'static str, usize)>,
    cpu: [NanoSecond; 2],
    /// Indices into the frame's timestamps.
    gpu: [Option<usize>; 2],
}

#[derive(Default)]
pub(crate) struct Profiler {
    recording: Vec<Mark>,
    /// For the next mark to begin.
    pub next_tally: Option<(&'static str, usize)>,
    /// The marks not yet ended, each with its puffin scope if puffin is on.
    open: Vec<(usize, Option<usize>)>,
    /// Frames that the GPU has not finished, with the time at which each was submitted.
    in_flight: VecDeque<(Vec<Mark>, NanoSecond)>,
    /// When the GPU finished its last reported frame, on puffin's clock.
    gpu_free_at: NanoSecond,
    scopes: HashMap<&'static str, ScopeId>,
    timings: Vec<PassTiming>,
}

impl Profiler {
    pub fn begin(&mut self, name: &'static str, detail: impl FnOnce() -> String, timestamp: Option<usize>) {
        let detail = puffin::are_scopes_on().then(detail);
        let scope = detail.as_ref().map(|detail| {
            let id = self.scope(name);
            ThreadProfiler::call(|thread| thread.begin_scope(id, detail))
        });
        let (depth, tally) = (self.open.len(), self.next_tally.take());
        self.open.push((self.recording.len(), scope));
        self.recording.push(Mark { name, depth, detail, tally, cpu: [puffin::now_ns(); 2], gpu: [timestamp; 2] });
    }

    pub fn end(&mut self, timestamp: Option<usize>) {
        let (index, scope) = self.open.pop().expect("every end has its begin");
        let mark = &mut self.recording[index];
        (mark.cpu[1], mark.gpu[1]) = (puffin::now_ns(), timestamp);
        if let Some(scope) = scope {
            ThreadProfiler::call(|thread| thread.end_scope(scope));
        }
    }

    /// Ends the frame being recorded. `finished` is of the oldest frame in flight, if it is done.
    pub fn end_frame(&mut self, submitted_at: NanoSecond, finished: &Readings, frames_in_flight: usize) {
        self.in_flight.push_back((std::mem::take(&mut self.recording), submitted_at));
        if self.in_flight.len() >= frames_in_flight {
            self.finish_frame(finished);
        }
    }

    /// Takes the readings of the oldest frame in flight, if there is one.
    pub fn finish_frame(&mut self, finished: &Readings) {
        let Some((mut marks, submitted_at)) = self.in_flight.pop_front() else { return };
        for mark in &mut marks {
            let counted = mark.tally.and_then(|(unit, index)| Some((unit, finished.tallies.get(index)?)));
            if let Some((detail, (unit, count))) = mark.detail.as_mut().zip(counted) {
                *detail += &format!(" {unit}={count}");
            }
        }
        let gpu_span = |mark: &Mark| {
            let [start, end] = mark.gpu.map(|index| finished.timestamps.get(index?).map(|&time| time as NanoSecond));
            start.zip(end).map(|(start, end)| [start, end.max(start)])
        };
        let milliseconds = |[start, end]: [NanoSecond; 2]| (end - start) as f64 / 1e6;
        let timing = |mark: &Mark| PassTiming {
            name: mark.name,
            depth: mark.depth,
            gpu_ms: gpu_span(mark).map_or(0.0, milliseconds),
            cpu_ms: milliseconds(mark.cpu),
        };
        self.timings = marks.iter().map(timing).collect();
        if marks.iter().all(|mark| mark.detail.is_some()) {
            // The GPU's clock is its own, so a frame is placed where it could first have started. One that began with a
            // capture started before it was submitted, and must still have ended by now.
            let length = finished.timestamps.iter().max().map_or(0, |&time| time as NanoSecond);
            let origin = submitted_at.max(self.gpu_free_at).min(puffin::now_ns() - length);
            self.report_gpu_track(marks.iter().filter_map(|mark| Some((mark, gpu_span(mark)?))), origin);
        }
    }

    /// The marks of the newest finished frame, in order.
    pub fn timings(&self) -> &[PassTiming] {
        &self.timings
    }

    fn report_gpu_track<'a>(&mut self, marks: impl Iterator<Item = (&'a Mark, [NanoSecond; 2])>, origin: NanoSecond) {
        let (mut stream, mut open) = (Stream::default(), Vec::new());
        let close_to = |depth: usize, stream: &mut Stream, open: &mut Vec<(usize, NanoSecond)>| {
            open.drain(depth.min(open.len())..).rev().for_each(|(offset, end)| stream.end_scope(offset, end));
        };
        for (mark, [start, end]) in marks {
            close_to(mark.depth, &mut stream, &mut open);
            let (offset, _) = stream.begin_scope(
                || origin + start,
                self.scope(mark.name),
                mark.detail.as_deref().unwrap_or_default(),
            );
            open.push((offset, origin + end));
            self.gpu_free_at = self.gpu_free_at.max(origin + end);
        }
        close_to(0, &mut stream, &mut open);
        if !stream.is_empty()
            && let Ok(stream) = StreamInfo::parse(stream)
        {
            let track = ThreadInfo { start_time_ns: None, name: "GPU".into() };
            GlobalProfiler::lock().report_user_scopes(track, &stream.as_stream_into_ref());
        }
    }

    fn scope(&mut self, name: &'static str) -> ScopeId {
        let register = || GlobalProfiler::lock().register_user_scopes(&[ScopeDetails::from_scope_name(name)])[0];
        *self.scopes.entry(name).or_insert_with(register)
    }
}
