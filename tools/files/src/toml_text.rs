//! Finding look-alike characters in TOML, whose parser reports only the confusion that they cause.

use std::ops::Range;

use toml::de::DeTable;
use toml_parser::{Source, lexer::TokenKind};

use crate::LookAlike;

/// The one key whose value is only for people to read.
const PROSE_KEY: &str = "description";

/// A character that has no place where it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Stray {
    /// Counting from 1.
    pub line: usize,
    pub cause: String,
}

impl Stray {
    fn new(text: &str, offset: usize, what: impl std::fmt::Display) -> Self {
        let before = text[..offset].trim_start_matches('\u{feff}');
        let column = 1 + before.chars().rev().take_while(|&letter| letter != '\n').count();
        Self {
            line: 1 + before.matches('\n').count(),
            cause: format!("column {column} has {what}"),
        }
    }
}

/// Call this before parsing. It refuses a look-alike that breaks the syntax, and an unseen
/// character that would make one name into two. Comments and prose may hold anything.
pub fn check_toml(text: &str) -> Result<(), Stray> {
    let mut key = "";
    // It comes first because the rest of its line is then read inside out.
    if let Some((offset, quote)) = smart_closing_quote(text) {
        return Err(Stray::new(text, offset, quote));
    }
    for (kind, span) in tokens(text) {
        let token = &text[span.clone()];
        let stray = |offset, what| Err(Stray::new(text, span.start + offset, what));
        if kind == TokenKind::Atom {
            key = token;
            if let Some((offset, letter)) =
                token.char_indices().find(|(_, letter)| !letter.is_ascii_graphic())
            {
                return stray(offset, outside_quotes(letter));
            }
        } else if kind.encoding().is_some()
            && key != PROSE_KEY
            && let Some((offset, unseen)) = unseen_in(token)
        {
            return stray(offset, unseen.to_string());
        }
    }
    Ok(())
}

/// The first look-alike in the strings of `span`: the likely cause, if that value was refused.
pub fn look_alike_in_strings(text: &str, span: Range<usize>) -> Option<Stray> {
    let mut strings = tokens(text.get(span.clone())?).filter(|(kind, _)| kind.encoding().is_some());
    strings.find_map(|(_, string)| {
        let start = span.start + string.start;
        let (offset, found) = look_alikes(&text[start..][..string.len()]).next()?;
        Some(Stray::new(text, start + offset, found))
    })
}

fn tokens(text: &str) -> impl Iterator<Item = (TokenKind, Range<usize>)> {
    Source::new(text).lex().map(|token| (token.kind(), token.span().start()..token.span().end()))
}

fn look_alikes(text: &str) -> impl Iterator<Item = (usize, LookAlike)> {
    text.char_indices().filter_map(|(offset, letter)| Some((offset, LookAlike::of(letter)?)))
}

fn outside_quotes(letter: char) -> String {
    match LookAlike::of(letter) {
        Some(look_alike) => look_alike.to_string(),
        None => format!(
            "{letter:?} (U+{:04X}), which is not ASCII; type it again in ASCII, or put the text in quotes",
            u32::from(letter)
        ),
    }
}

/// Between letters, special spaces and joiners are part of how some languages are written. So they
/// count only at either end, or if they have no width and the rest is ASCII.
fn unseen_in(string: &str) -> Option<(usize, LookAlike)> {
    const PADDING: [char; 3] = ['"', '\'', ' '];
    let start = string.len() - string.trim_start_matches(PADDING).len();
    let end = string.trim_end_matches(PADDING).len();
    let is_plain =
        string.chars().all(|letter| letter.is_ascii() || LookAlike::of(letter).is_some());
    look_alikes(string).find(|&(offset, LookAlike { found, meant, .. })| {
        let is_at_edge = offset == start || offset + found.len_utf8() == end;
        meant.map_or(is_at_edge || is_plain, |meant| is_at_edge && meant.is_whitespace())
    })
}

/// A smart quote that was meant to end a string: with a plain one there, the parser gets further.
fn smart_closing_quote(text: &str) -> Option<(usize, LookAlike)> {
    let fault_in = |text: &str| Some(DeTable::parse(text).err()?.span()?.start);
    let fault = fault_in(text)?;
    let line_start = text.get(..fault)?.rfind('\n').map_or(0, |end| end + 1);
    let (offset, quote) = tokens(text)
        .filter(|(kind, span)| kind.encoding().is_some() && span.end >= line_start)
        .take_while(|(_, span)| span.start <= fault)
        .find_map(|(_, span)| {
            let string = &text[span.clone()];
            let quotes = look_alikes(string).filter(|(_, it)| it.meant == string.chars().next());
            quotes.last().map(|(offset, quote)| (span.start + offset, quote))
        })?;
    let width = quote.found.len_utf8();
    // Padded, so that later offsets stay as they are.
    let mended = format!("{}{:width$}{}", &text[..offset], quote.meant?, &text[offset + width..]);
    fault_in(&mended).is_none_or(|later| later > fault).then_some((offset, quote))
}
