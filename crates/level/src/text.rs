//! What the text formats share: lines, comments and coordinates.

use std::borrow::Cow;

use glam::Vec3;

use crate::error::{Fault, fault, quoted};

/// Honours a byte-order mark. Stray bytes become U+FFFD, which harms no name or comment.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Each line that says something, trimmed, with its number. Lines end in LF, CRLF or CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().flat_map(|line| line.split('\r')))
        .map(|(number, line)| (number, line.trim()))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

pub(crate) fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(before, _)| before)
}

/// Takes three words as x, y and z.
pub(crate) fn point<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<Vec3, Fault> {
    let mut coordinate = || {
        let word = words.next().ok_or_else(|| fault!("too few numbers; a point is x y z"))?;
        word.parse().ok().filter(|number: &f32| number.is_finite()).ok_or_else(|| {
            fault!("{} is not a finite number; write numbers like -12.5", quoted(word))
        })
    };
    Ok(Vec3::new(coordinate()?, coordinate()?, coordinate()?))
}
