//! A blackboard: what actions and their triggers remember from one run to the next.

use std::any::Any;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};

/// Something to remember for the rest of a life, through a failover too. See [`Agent::note`].
///
/// [`Agent::note`]: crate::Agent::note
pub trait Note: Default + Serialize + DeserializeOwned + Send + 'static {
    /// What it is saved as. No two kinds of note may share one.
    const NAME: &str;
}

trait AnyNote: Any + Send {
    fn save(&self) -> (&str, Vec<u8>);
}

impl<T: Note> AnyNote for T {
    fn save(&self) -> (&str, Vec<u8>) {
        (T::NAME, rmp_serde::to_vec_named(self).unwrap_or_default())
    }
}

#[derive(Default)]
pub(crate) struct Notes {
    live: Vec<Box<dyn AnyNote>>,
    /// Each is read when it is first asked for, since only then is its type known.
    saved: Vec<(String, Vec<u8>)>,
}

impl Notes {
    pub fn get<T: Note>(&mut self) -> &mut T {
        let known = self.live.iter().position(|note| (&**note as &dyn Any).is::<T>());
        let index = known.unwrap_or_else(|| {
            let saved = self.saved.extract_if(.., |(name, _)| name == T::NAME).next();
            let note: Option<T> = saved.and_then(|(_, bytes)| rmp_serde::from_slice(&bytes).ok());
            self.live.push(Box::new(note.unwrap_or_default()));
            self.live.len() - 1
        });
        (&mut *self.live[index] as &mut dyn Any).downcast_mut().expect("it was found by its type")
    }
}

impl Serialize for Notes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let unread = self.saved.iter().map(|(name, bytes)| (name.as_str(), bytes.clone()));
        let all: Vec<_> = self.live.iter().map(|note| note.save()).chain(unread).collect();
        all.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Notes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { live: Vec::new(), saved: Vec::deserialize(deserializer)? })
    }
}
