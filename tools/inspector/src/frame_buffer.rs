//! A match's frames, within a memory budget.

use std::collections::VecDeque;

use crate::registry::Source;

const FILE_BUDGET_BYTES: usize = 512_000_000;
const LIVE_BUDGET_BYTES: usize = 128_000_000;

/// About how many bytes it keeps in memory.
pub trait Weight {
    fn weight(&self) -> usize;
}

/// Over budget, a file keeps every other frame and a live match keeps the newest.
pub struct FrameBuffer<F> {
    source: Source,
    budget_bytes: usize,
    bytes: usize,
    frames: VecDeque<(f64, F)>,
    offered: u64,
    stride: u64,
}

impl<F: Weight> FrameBuffer<F> {
    pub fn new(source: Source) -> Self {
        let budget_bytes = match source {
            Source::File => FILE_BUDGET_BYTES,
            Source::Live => LIVE_BUDGET_BYTES,
        };
        Self { source, budget_bytes, bytes: 0, frames: VecDeque::new(), offered: 0, stride: 1 }
    }

    /// One frame in this many is kept.
    pub fn stride(&self) -> u64 {
        self.stride
    }

    /// Whether the next frame would be kept, and so is worth making.
    pub fn wants_next(&self) -> bool {
        self.offered.is_multiple_of(self.stride)
    }

    /// Counts a tick, and keeps its frame if one was made.
    pub fn offer(&mut self, time: f64, frame: Option<F>) {
        self.offered += 1;
        let Some(frame) = frame else { return };
        self.bytes += frame.weight();
        self.frames.push_back((time, frame));
        while self.bytes > self.budget_bytes && self.frames.len() > 1 {
            if self.source == Source::Live {
                self.bytes -= self.frames.pop_front().map_or(0, |(_, frame)| frame.weight());
            } else {
                self.frames = self.frames.drain(..).step_by(2).collect();
                self.bytes = self.frames.iter().map(|(_, frame)| frame.weight()).sum();
                self.stride *= 2;
            }
        }
    }

    /// The times of the first and last frames.
    pub fn range(&self) -> Option<(f64, f64)> {
        Some((self.frames.front()?.0, self.frames.back()?.0))
    }

    /// The frame `step` places after the one showing at `time`, or the nearest there is.
    pub fn at(&self, time: f64, step: isize) -> Option<&F> {
        let showing = self.frames.partition_point(|&(t, _)| t <= time).saturating_sub(1);
        let index = showing.saturating_add_signed(step).min(self.frames.len().checked_sub(1)?);
        self.frames.get(index).map(|(_, frame)| frame)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Weight for u8 {
        fn weight(&self) -> usize {
            1
        }
    }

    /// Ticks 0 to 99, with room for ten.
    fn overfilled(source: Source) -> FrameBuffer<u8> {
        let mut frames = FrameBuffer { budget_bytes: 10, ..FrameBuffer::new(source) };
        for tick in 0..100_u8 {
            frames.offer(tick.into(), frames.wants_next().then_some(tick));
        }
        frames
    }

    fn ticks(frames: &FrameBuffer<u8>) -> Vec<u8> {
        frames.frames.iter().map(|&(_, tick)| tick).collect()
    }

    #[test]
    fn a_long_file_is_thinned_evenly_and_keeps_its_start() {
        assert_eq!(ticks(&overfilled(Source::File)), [0, 16, 32, 48, 64, 80, 96]);
    }

    #[test]
    fn a_long_live_match_keeps_its_newest_frames() {
        assert_eq!(ticks(&overfilled(Source::Live)), (90..100).collect::<Vec<_>>());
    }

    #[test]
    fn any_time_and_step_find_the_nearest_frame() {
        let frames = overfilled(Source::Live);
        let at = |time, step| *frames.at(time, step).unwrap();
        assert_eq!([at(95.5, 0), at(95.0, -1), at(0.0, -1), at(1e9, isize::MAX)], [95, 94, 90, 99]);
        assert_eq!(FrameBuffer::<u8>::new(Source::File).at(f64::NAN, 0), None);
    }
}
