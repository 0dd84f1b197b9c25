//! The faculties' saved form.
//!
//! Memory, orders and notes are written with the names of their fields, so that any later version
//! can read them. The rest, which a bot works out again in a moment, is packed tightly, and only the
//! same code can unpack it. What is out of date within a second is kept only in lockstep.

use bytes::Bytes;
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
        let orders = rmp_serde::to_vec_named(&self.orders).ok()?;
        let lasting = (Bytes::from(memory), Bytes::from(orders), &self.notes);
        let Self { proprioception, squad, odds, weapons, .. } = self;
        let fleeting = (&proprioception.commands, &squad.news, odds, &weapons.prediction.samples);
        postcard::to_extend(
            &(layout, lasting, self, self.is_in_lockstep.then_some(fleeting)),
            bytes,
        )
        .ok()
    }

    /// As much as this version can read. `last` is the time of the last tick that was answered for
    /// the bot, which may be after it was saved.
    pub fn restore(saved: &[u8], last: Time) -> Self {
        let Ok(((layout, (memory, orders, notes)), rest)) =
            postcard::take_from_bytes::<(&str, (&[u8], &[u8], _))>(saved)
        else {
            return Self::default();
        };
        let rest = (layout == LAYOUT).then(|| postcard::from_bytes(rest).ok()).flatten();
        let (rest, fleeting): (Self, Option<_>) = rest.unwrap_or_default();
        let mut faculties = Self {
            memory: rmp_serde::from_slice(memory).unwrap_or_default(),
            orders: rmp_serde::from_slice(orders).unwrap_or_default(),
            notes,
            ..rest
        };
        let Self { proprioception, squad, odds, weapons, .. } = &mut faculties;
        (proprioception.commands, squad.news, *odds, weapons.prediction.samples) =
            fleeting.unwrap_or_default();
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
