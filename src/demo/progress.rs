//! How far the match has got, on standard error.

use std::io::{IsTerminal, stderr};

/// One line that is redrawn on a terminal, and a line at each quarter elsewhere.
pub(super) struct Progress {
    shown: Option<u64>,
    redraws: bool,
}

impl Progress {
    pub fn new() -> Self {
        Self { shown: None, redraws: stderr().is_terminal() }
    }

    pub fn show(&mut self, percent: u64) {
        let is_new = self.shown.replace(percent) != Some(percent);
        if is_new && self.redraws {
            eprint!("\r[{:<25}] {percent}%", "#".repeat(percent as usize / 4));
        } else if is_new && percent > 0 && percent.is_multiple_of(25) {
            eprintln!("played {percent}%");
        }
    }

    pub fn erase(&mut self) {
        if self.redraws && self.shown.take().is_some() {
            eprint!("\r{:32}\r", "");
        }
    }
}
