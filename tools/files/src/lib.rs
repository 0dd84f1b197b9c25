//! Checks on the files that a user names: that no output is an input, and that text holds no
//! character that only looks like the one that was meant.

mod look_alike;
mod overwrite;
mod toml_text;

pub use look_alike::{LookAlike, is_respelling};
pub use overwrite::{NamedPath, SameFile, check_outputs};
pub use toml_text::{Stray, check_toml, look_alike_in_strings};
