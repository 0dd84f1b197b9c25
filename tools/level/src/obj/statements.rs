//! The statements of an OBJ file, with continued lines joined.

use std::borrow::Cow;
use std::str::SplitWhitespace;

use crate::text;

pub(super) struct Statement<'a> {
    pub line: usize,
    text: Cow<'a, str>,
    keyword_end: usize,
}

impl Statement<'_> {
    pub fn keyword(&self) -> &str {
        &self.text[..self.keyword_end]
    }

    /// All that follows the keyword. A name may hold spaces and, from 3ds Max, a `#`.
    pub fn name(&self) -> &str {
        self.text[self.keyword_end..].trim_start()
    }

    pub fn arguments(&self) -> SplitWhitespace<'_> {
        text::without_comment(self.name()).split_whitespace()
    }

    /// The vertex number at each corner of a face, without its texture and normal numbers.
    pub fn corners(&self) -> impl Iterator<Item = &str> {
        self.arguments().map(|corner| corner.split_once('/').map_or(corner, |(vertex, _)| vertex))
    }
}

pub(super) fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut lines = text::lines(text);
    std::iter::from_fn(move || {
        let (line, first) = lines.next()?;
        let mut text = Cow::Borrowed(first);
        while text.ends_with('\\') {
            let joined = text.to_mut();
            joined.pop();
            joined.push(' ');
            joined.push_str(lines.next().map_or("", |(_, next)| next));
        }
        let keyword_end = text.find(char::is_whitespace).unwrap_or(text.len());
        Some(Statement { line, text, keyword_end })
    })
}
