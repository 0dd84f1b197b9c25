//! Why a file was refused.

use std::fmt::Display;

/// A refusal that names the file, the fault and the way out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind} \"{file}\": {fault}")]
pub struct Error {
    kind: &'static str,
    file: String,
    fault: String,
}

/// What is wrong and what to do about it, from code that does not know the file's name.
#[derive(Debug)]
pub(crate) struct Fault(pub String);

/// Builds a [`Fault`] as `format!` builds a string.
macro_rules! fault {
    ($($message:tt)*) => { $crate::error::Fault(format!($($message)*)) };
}
pub(crate) use fault;

impl Fault {
    pub fn on_line(self, line: usize) -> Self {
        fault!("line {line}: {}", self.0)
    }

    pub fn in_level(self, file: impl Display) -> Error {
        Error { kind: "level", file: file.to_string(), fault: self.0 }
    }

    pub fn in_spawns(self, file: impl Display) -> Error {
        Error { kind: "spawns", file: file.to_string(), fault: self.0 }
    }
}

/// A file's own words, made safe and short enough to show in a message.
pub(crate) fn quoted(words: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    match words.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{:?}...", &words[..end]),
        None => format!("{words:?}"),
    }
}
