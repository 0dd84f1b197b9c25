//! A match's state, for the game to carry to another replica.
//!
//! It is sealed, because minds and senses trust what they remember.

use std::sync::Arc;

use bytes::Bytes;
use hindbrain_model::limits;
use hindbrain_wire::{MatchState, cluster};
use hmac::{Hmac, Mac};
use sha2::Sha256;

const SEAL_BYTES: usize = 32;
/// It has to fit in `open`, beside the declarations.
const MAX_BYTES: usize = limits::MESSAGE_BYTES * 3 / 4;

/// The secret that replicas share. With none, nothing is handed over or taken up.
#[derive(Clone, Default)]
pub struct HandoverKey(pub Option<Arc<[u8]>>);

impl HandoverKey {
    fn mac(&self, state: &[u8]) -> Option<Hmac<Sha256>> {
        Some(Hmac::<Sha256>::new_from_slice(self.0.as_ref()?).ok()?.chain_update(state))
    }

    /// Of a match too large to carry whole, the last bots start afresh.
    pub(crate) fn seal(&self, mut handover: MatchState) -> Bytes {
        let mut state = cluster::write_named(&handover);
        while state.len() > MAX_BYTES && !handover.snapshots.bots.is_empty() {
            handover.snapshots.bots.truncate(handover.snapshots.bots.len() * 3 / 4);
            state = cluster::write_named(&handover);
        }
        let mac = self.mac(&state).filter(|_| state.len() <= MAX_BYTES);
        mac.map_or_else(Bytes::new, |mac| {
            [&mac.finalize().into_bytes()[..], &state].concat().into()
        })
    }

    /// The state within, if a replica with this key sealed it.
    pub(crate) fn unseal(&self, sealed: &Bytes) -> Option<Bytes> {
        let (seal, state) = sealed.split_at_checked(SEAL_BYTES)?;
        self.mac(state)?.verify_slice(seal).ok().map(|()| sealed.slice_ref(state))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_untouched_state_under_the_same_key_is_taken_up() {
        let key = |secret: &[u8]| HandoverKey(Some(secret.into()));
        let sealed = key(b"ours").seal(MatchState::default());
        assert!(key(b"ours").unseal(&sealed).is_some());
        assert!(key(b"theirs").unseal(&sealed).is_none());
        assert!(HandoverKey(None).unseal(&sealed).is_none());
        assert!(key(b"ours").unseal(&sealed.slice(..sealed.len() - 1)).is_none());
    }
}
