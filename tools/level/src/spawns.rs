//! Spawn points in a text file of their own.

use std::path::Path;

use glam::Vec3;

use crate::error::{Fault, fault};
use crate::{Error, ReadOptions, file, limits, text};

/// Reads one `x y z` a line, in the axes and units of `options`. Commas may part the numbers,
/// and `#` starts a comment.
pub fn read_spawns(path: &Path, options: &ReadOptions) -> Result<Vec<Vec3>, Error> {
    spawns_in(path, options).map_err(|fault| fault.in_spawns(path.display()))
}

fn spawns_in(path: &Path, options: &ReadOptions) -> Result<Vec<Vec3>, Fault> {
    options.check()?;
    let spawns = text::lines(&text::decode(&file::bytes(path)?))
        .map(|(number, line)| spawn(line, options).map_err(|fault| fault.on_line(number)))
        .collect::<Result<Vec<_>, _>>()?;
    if spawns.is_empty() {
        return Err(fault!("it has no points; write one x y z a line"));
    }
    Ok(spawns)
}

fn spawn(line: &str, options: &ReadOptions) -> Result<Vec3, Fault> {
    let mut words = text::without_comment(line)
        .split(|letter: char| letter == ',' || letter.is_whitespace())
        .filter(|word| !word.is_empty());
    let spawn = options.to_metres(text::point(&mut words)?);
    if words.next().is_some() {
        return Err(fault!("more than three values; write one x y z a line, with decimals as 1.5"));
    }
    limits::check_point(spawn)?;
    Ok(spawn)
}
