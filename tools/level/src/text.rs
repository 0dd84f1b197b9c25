//! What the text formats share: lines, comments and coordinates.

use std::borrow::Cow;

use glam::Vec3;
use hindbrain_files::LookAlike;

use crate::error::{Fault, fault, quoted};

/// Honours a byte-order mark. Stray bytes become U+FFFD, which harms no name or comment.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Each line that says something, trimmed, with its number. Lines end in LF, CRLF or CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    let lines = std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let (line, after) = rest.split_at(end);
        rest = after.strip_prefix("\r\n").or(after.get(1..)).unwrap_or_default();
        Some(line.trim())
    });
    (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

pub(crate) fn without_comment(line: &str) -> &str {
    memchr::memchr(b'#', line.as_bytes()).map_or(line, |start| &line[..start])
}

/// The error for a word with an invisible character, or one that looks like another.
pub(crate) fn look_alike(word: &str) -> Option<Fault> {
    LookAlike::first_in(word).map(|found| fault!("{} has {found}", quoted(word)))
}

/// Takes three words as x, y and z.
pub(crate) fn point<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<Vec3, Fault> {
    let mut coordinate = || {
        let word = words.next().ok_or_else(|| fault!("too few numbers; a point is x y z"))?;
        word.parse().ok().filter(|number: &f32| number.is_finite()).ok_or_else(|| {
            look_alike(word).unwrap_or_else(|| {
                fault!("{} is not a finite number; write numbers like -12.5", quoted(word))
            })
        })
    };
    Ok(Vec3::new(coordinate()?, coordinate()?, coordinate()?))
}
