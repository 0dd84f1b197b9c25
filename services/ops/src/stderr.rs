//! Standard error behind a bounded queue, so that a reader that stalls holds up nobody.

use std::{
    backtrace::{Backtrace, BacktraceStatus},
    collections::VecDeque,
    fmt::Display,
    io::{self, Write},
    mem, panic,
    sync::{Condvar, Mutex, PoisonError},
    thread,
    time::Duration,
};

use crate::{lock, metrics::METRICS};

const MAX_BYTES: usize = 512 << 10;

static QUEUE: Mutex<Queue> =
    Mutex::new(Queue { lines: VecDeque::new(), bytes: 0, dropped: 0, has_writer: false });
static QUEUED: Condvar = Condvar::new();
static EMPTIED: Condvar = Condvar::new();

struct Queue {
    lines: VecDeque<Vec<u8>>,
    /// Includes the line that is being written.
    bytes: usize,
    /// Since the log last reported it.
    dropped: u64,
    has_writer: bool,
}

/// Each write is one whole line, which is queued or else dropped and counted.
pub(crate) struct Queued;

impl Write for Queued {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut queue = lock(&QUEUE);
        if !queue.has_writer {
            let writer = thread::Builder::new().name("hindbrain-log".to_owned());
            queue.has_writer = writer.spawn(write_lines).is_ok();
        }
        if queue.bytes < MAX_BYTES {
            queue.bytes += line.len();
            queue.lines.push_back(line.to_vec());
            QUEUED.notify_one();
        } else {
            queue.dropped += 1;
            METRICS.dropped_log_lines.inc();
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Like `eprintln!`, but it never waits, and it keeps its place among the log's lines.
pub fn print_line(text: impl Display) {
    let _ = Queued.write_all(format!("{text}\n").as_bytes());
}

/// Waits for what is queued to be written, unless the reader takes longer than `limit`.
pub(crate) fn flush(limit: Duration) {
    drop(EMPTIED.wait_timeout_while(lock(&QUEUE), limit, |queue| queue.bytes > 0));
}

/// A mind's panic is caught on its match's thread, where the default hook would write directly.
pub(crate) fn queue_panics() {
    panic::set_hook(Box::new(|panic| {
        let (thread, backtrace) = (thread::current(), Backtrace::capture());
        let name = thread.name().unwrap_or("<unnamed>");
        match backtrace.status() {
            BacktraceStatus::Captured => {
                print_line(format!("thread '{name}' {panic}\n{backtrace}"))
            }
            _ => print_line(format!("thread '{name}' {panic}")),
        }
    }));
}

fn write_lines() {
    loop {
        let line = QUEUED
            .wait_while(lock(&QUEUE), |queue| queue.lines.is_empty())
            .unwrap_or_else(PoisonError::into_inner)
            .lines
            .pop_front()
            .unwrap_or_default();
        // One line at a time, so that processes that share a pipe do not cut into each other's.
        if io::stderr().write_all(&line).is_err() {
            METRICS.dropped_log_lines.inc();
        }
        let mut queue = lock(&QUEUE);
        queue.bytes -= line.len();
        if queue.bytes > 0 {
            continue;
        }
        let lines = mem::take(&mut queue.dropped);
        drop(queue);
        if lines > 0 {
            tracing::warn!(lines, "log lines were dropped, because standard error was not read");
        }
        EMPTIED.notify_all();
    }
}
