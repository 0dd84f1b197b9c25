//! Writing results to standard output, where a closed pipe is an error and not a panic.

use std::io::{self, Write};

use serde::Serialize;

macro_rules! say {
    ($($line:tt)*) => { std::io::Write::write_fmt(&mut std::io::stdout(), format_args!("{}\n", format_args!($($line)*)))? };
}
pub(crate) use say;

pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    writeln!(io::stdout(), "{}", serde_json::to_string(value)?)
}
