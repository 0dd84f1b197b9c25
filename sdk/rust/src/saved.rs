//! A match as a saved game holds it.

use bytes::Bytes;
use prost::Message;
use sha2::{Digest, Sha256};

use crate::{Error, pb};

const FORMAT: u32 = 1;

fn digest(declarations: &[u8], state: &[u8]) -> Bytes {
    Sha256::new().chain_update(declarations).chain_update(state).finalize().to_vec().into()
}

pub(crate) fn write(declarations: &pb::Declarations, state: Bytes) -> Vec<u8> {
    let declarations = Bytes::from(declarations.encode_to_vec());
    let digest = digest(&declarations, &state);
    pb::SavedMatch { format: FORMAT, declarations, state, digest }.encode_to_vec()
}

pub(crate) fn read(bytes: &[u8]) -> Result<(pb::Declarations, Bytes), Error> {
    let is_whole = |it: &pb::SavedMatch| {
        it.format == FORMAT && it.digest == digest(&it.declarations, &it.state)
    };
    let saved = pb::SavedMatch::decode(bytes).ok().filter(is_whole).ok_or_else(unreadable)?;
    Ok((pb::Declarations::decode(saved.declarations).map_err(|_| unreadable())?, saved.state))
}

pub(crate) fn unreadable() -> Error {
    Error::NotOpened("the saved match is damaged, or is from a later version".to_owned())
}
