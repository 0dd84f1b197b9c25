//! The faculties' saved form.
//!
//! They are packed tightly, which only the same code can unpack. The memory is also written with
//! the names of its fields, for another version.

use hindbrain_model::Time;

use crate::Faculties;

const LAYOUT: &str = concat!(env!("CARGO_PKG_VERSION"), " ", env!("SOURCE_HASH"));

impl Faculties {
    /// Adds the saved form to `bytes`.
    pub fn save(&self, bytes: Vec<u8>) -> Option<Vec<u8>> {
        self.save_as(LAYOUT, bytes)
    }

    fn save_as(&self, layout: &str, bytes: Vec<u8>) -> Option<Vec<u8>> {
        let memory = rmp_serde::to_vec_named(&self.memory).ok()?;
        postcard::to_extend(&(layout, memory, self), bytes).ok()
    }

    /// As much as this version can read. `last` is the time of the last tick that was answered for
    /// the bot, which may be after it was saved.
    pub fn restore(saved: &[u8], last: Time) -> Self {
        let Ok(((layout, memory), whole)) = postcard::take_from_bytes::<(&str, &[u8])>(saved)
        else {
            return Self::default();
        };
        let whole = (layout == LAYOUT).then(|| postcard::from_bytes(whole).ok()).flatten();
        let mut faculties = whole.unwrap_or_else(|| Self {
            memory: rmp_serde::from_slice(memory).unwrap_or_default(),
            ..Self::default()
        });
        faculties.proprioception.skip_to(last);
        faculties
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn a_mind_from_another_version_keeps_its_memory() {
        let mut faculties = Faculties::default();
        faculties.memory.rumour = Some((Vec3::X, 3.0));
        let mut saved = faculties.save_as("a later one", Vec::new()).unwrap();
        saved.truncate(saved.len() - 20);
        assert_eq!(Faculties::restore(&saved, 0.0).memory.rumour, faculties.memory.rumour);
        assert_eq!(Faculties::restore(b"not a mind", 0.0).memory.rumour, None);
    }
}
