//! A message as a row of postcard values.

use std::{fmt::Display, mem};

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::invalid::{Checked, Invalid, at_most, invalid};

pub(super) fn corrupt(cause: impl Display) -> Invalid {
    invalid!("a message from another service is corrupt: {cause}")
}

pub(super) struct Writer(Vec<u8>);

impl Writer {
    pub fn with_room_for(bytes: usize) -> Self {
        Self(Vec::with_capacity(bytes))
    }

    pub fn put(&mut self, value: &(impl Serialize + ?Sized)) {
        self.0 = postcard::to_extend(value, mem::take(&mut self.0))
            .expect("the model's values all serialise");
    }

    pub fn finish(self) -> Bytes {
        self.0.into()
    }
}

pub(super) struct Reader<'a>(postcard::Deserializer<'a, postcard::de_flavors::Slice<'a>>);

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(postcard::Deserializer::from_bytes(bytes))
    }

    pub fn take<T: Deserialize<'a>>(&mut self) -> Checked<T> {
        T::deserialize(&mut self.0).map_err(corrupt)
    }

    /// Keeps the memory of the lists in `place`.
    pub fn fill<T: Deserialize<'a>>(&mut self, place: &mut T) -> Checked<()> {
        T::deserialize_in_place(&mut self.0, place).map_err(corrupt)
    }

    pub fn count(&mut self, things: &str, limit: usize) -> Checked<usize> {
        let count = self.take()?;
        at_most(things, count, limit).map(|()| count)
    }
}

/// Values that many bots are told of. Each is written the first time, and then only its number.
#[derive(Default)]
pub(super) struct Shared<T> {
    values: Vec<T>,
    /// The writer's index: the latest number for each key, in order of key.
    latest: Vec<(u64, usize)>,
}

impl<T: Clone + PartialEq + Serialize + for<'a> Deserialize<'a>> Shared<T> {
    pub fn clear(&mut self) {
        self.values.clear();
        self.latest.clear();
    }

    pub fn put(&mut self, out: &mut Writer, key: u64, value: &T) {
        let number = self.values.len();
        match self.latest.binary_search_by_key(&key, |it| it.0) {
            Ok(at) if self.values[self.latest[at].1] == *value => {
                return out.put(&self.latest[at].1);
            }
            Ok(at) => self.latest[at].1 = number,
            Err(at) => self.latest.insert(at, (key, number)),
        }
        out.put(&(number, value));
        self.values.push(value.clone());
    }

    pub fn take(&mut self, from: &mut Reader) -> Checked<T> {
        let number: usize = from.take()?;
        if number == self.values.len() {
            self.values.push(from.take()?);
        }
        self.values.get(number).cloned().ok_or_else(|| corrupt("it refers to nothing"))
    }
}

/// Writes or reads all of a struct's fields but those named first. Leaving one out does not compile.
macro_rules! fields {
    ($name:ident, $put:ident, $fill:ident, without $($apart:ident),*; $($field:ident),* $(,)?) => {
        fn $put(out: &mut Writer, $name { $($apart: _,)* $($field),* }: &$name) {
            $(out.put($field);)*
        }

        fn $fill(from: &mut Reader, $name { $($field,)* .. }: &mut $name) -> Checked<()> {
            $(from.fill($field)?;)*
            Ok(())
        }
    };
}
pub(super) use fields;
