//! The characters that word processors, web pages and input methods put in place of ASCII.

use std::fmt;

/// A character that cannot be seen, or passes for another. It displays as its name and the fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LookAlike {
    pub(crate) found: char,
    name: &'static str,
    /// `None` if it is invisible.
    pub(crate) meant: Option<char>,
}

impl LookAlike {
    pub fn first_in(text: &str) -> Option<Self> {
        text.chars().find_map(Self::of)
    }

    pub(crate) fn of(found: char) -> Option<Self> {
        /// From a full-width form down to its ASCII character.
        const FULL_WIDTH_OFFSET: u32 = 0xfee0;
        let (name, meant) = match found {
            '\t' | '\n' | '\r' | ' '..='~' => return None,
            '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a non-breaking space", Some(' ')),
            '\u{85}' | '\u{2028}' | '\u{2029}' => ("a Unicode line break", Some('\n')),
            '\u{3000}' => ("an ideographic space", Some(' ')),
            _ if found.is_control() => ("a control character", None),
            _ if found.is_whitespace() => ("a typographic space", Some(' ')),
            '\u{200b}' | '\u{180e}' => ("a zero-width space", None),
            '\u{200c}' => ("a zero-width non-joiner", None),
            '\u{200d}' => ("a zero-width joiner", None),
            '\u{2060}' => ("a word joiner", None),
            '\u{feff}' => ("a byte-order mark", None),
            '\u{ad}' => ("a soft hyphen", None),
            '\u{61c}'
            | '\u{200e}'
            | '\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}' => ("a text-direction mark", None),
            '“' | '”' | '„' | '‟' | '″' | '«' | '»' => ("a smart quote", Some('"')),
            '‘' | '’' | '‚' | '‛' | '′' | '´' => ("a smart quote", Some('\'')),
            '\u{2010}'..='\u{2015}' => ("a typographic dash", Some('-')),
            '\u{2212}' => ("a typographic minus sign", Some('-')),
            '\u{ff01}'..='\u{ff5e}' => {
                ("a full-width character", char::from_u32(u32::from(found) - FULL_WIDTH_OFFSET))
            }
            _ => return None,
        };
        Some(Self { found, name, meant })
    }
}

impl fmt::Display for LookAlike {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} (U+{:04X}); ", self.name, u32::from(self.found))?;
        match self.meant {
            None if self.found == '\0' => write!(out, "save the file as UTF-8, not UTF-16"),
            None => write!(out, "delete it"),
            Some(' ') => write!(out, "replace it with an ordinary space"),
            Some('\n') => write!(out, "replace it with an ordinary line break"),
            Some(meant) => write!(out, "replace it with a plain {meant}"),
        }
    }
}

/// Whether two names differ, but only in case, look-alikes, or spaces and full stops at their ends.
pub fn is_respelling(name: &str, other: &str) -> bool {
    let plain = |name: &str| {
        let letters =
            name.chars().filter_map(|it| LookAlike::of(it).map_or(Some(it), |it| it.meant));
        letters.collect::<String>().trim_matches([' ', '.']).to_lowercase()
    };
    name != other && plain(name) == plain(other)
}
