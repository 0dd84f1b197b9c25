//! States and reasons as open names.

use std::borrow::Cow;

use hindbrain_model::{Reason, State, limits};
use serde::{Deserialize, Serialize};

/// One of the protocol's states or reasons, or a user's own words for one.
///
/// Make one with `into`, from a [`State`], a [`Reason`] or text. Text is cut to 256 bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Named<T> {
    Stock(T),
    Own(Cow<'static, str>),
}

impl<T: Copy> Named<T> {
    /// Gives the code for an intent. That is `custom` if there are words, which go in `name`.
    pub(crate) fn write(&self, custom: T, name: &mut Cow<'static, str>) -> T {
        let words = match self {
            Self::Stock(code) => return *code,
            Self::Own(words) => words,
        };
        name.clone_from(words);
        if words.len() > limits::NAME_BYTES {
            name.to_mut().truncate(words.floor_char_boundary(limits::NAME_BYTES));
        }
        custom
    }
}

impl<T: Default> Default for Named<T> {
    fn default() -> Self {
        Self::Stock(T::default())
    }
}

impl From<State> for Named<State> {
    fn from(state: State) -> Self {
        Self::Stock(state)
    }
}

impl From<Reason> for Named<Reason> {
    fn from(reason: Reason) -> Self {
        Self::Stock(reason)
    }
}

impl<T> From<&'static str> for Named<T> {
    fn from(words: &'static str) -> Self {
        Self::Own(words.into())
    }
}

impl<T> From<String> for Named<T> {
    fn from(words: String) -> Self {
        Self::Own(words.into())
    }
}
