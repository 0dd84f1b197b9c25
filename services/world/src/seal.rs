//! Showing that a checkpoint was made by one of this fleet's replicas.

use std::sync::Arc;

use bytes::Bytes;
use hindbrain_wire::checkpoint::SEAL;
use hmac::{Hmac, Mac};
use sha2::Sha256;

/// The secret that replicas share, if they have one.
#[derive(Clone, Default)]
pub struct HandoverKey(pub Option<Arc<[u8]>>);

impl HandoverKey {
    fn mac(&self, checkpoint: &[u8]) -> Option<Hmac<Sha256>> {
        let mac = Hmac::<Sha256>::new_from_slice(self.0.as_ref()?).ok()?;
        Some(mac.chain_update(checkpoint.get(SEAL.end..)?))
    }

    pub(crate) fn seal(&self, mut checkpoint: Vec<u8>) -> Bytes {
        if let Some(mac) = self.mac(&checkpoint) {
            checkpoint[SEAL].copy_from_slice(&mac.finalize().into_bytes());
        }
        checkpoint.into()
    }

    /// Whether to believe a game that says that its match is under way.
    pub(crate) fn vouches_for(&self, checkpoint: &[u8]) -> bool {
        let is_sealed = |mac: Hmac<Sha256>| mac.verify_slice(&checkpoint[SEAL]).is_ok();
        self.0.is_none() || self.mac(checkpoint).is_some_and(is_sealed)
    }
}

/// For a recording, whose readers should not be able to claim the match's room.
pub(crate) fn unsealed(checkpoint: &[u8]) -> Bytes {
    let mut bytes = checkpoint.to_vec();
    bytes.get_mut(SEAL).unwrap_or_default().fill(0);
    bytes.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_vouches_only_for_an_untouched_checkpoint_that_it_sealed() {
        let key = |secret: &[u8]| HandoverKey(Some(secret.into()));
        let sealed = key(b"ours").seal(vec![1; 100]);
        assert!(key(b"ours").vouches_for(&sealed));
        assert!(!key(b"theirs").vouches_for(&sealed));
        for forged in [&sealed[..99], &unsealed(&sealed), &[]] {
            assert!(!key(b"ours").vouches_for(forged));
        }
        assert!(HandoverKey(None).vouches_for(&[]));
    }
}
