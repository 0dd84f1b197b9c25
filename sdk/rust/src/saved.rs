//! A match as a saved game holds it.

use bytes::Bytes;
use prost::Message;

use crate::{Error, pb};

const FORMAT: u32 = 1;

pub(crate) fn write(declarations: pb::Declarations, state: Bytes) -> Vec<u8> {
    pb::SavedMatch { format: FORMAT, declarations: Some(declarations), state }.encode_to_vec()
}

pub(crate) fn read(bytes: &[u8]) -> Result<(pb::Declarations, Bytes), Error> {
    match pb::SavedMatch::decode(bytes) {
        Ok(pb::SavedMatch { format: FORMAT, declarations: Some(declarations), state }) => {
            Ok((declarations, state))
        }
        _ => Err(unreadable()),
    }
}

pub(crate) fn unreadable() -> Error {
    Error::NotOpened("the saved match is damaged, or is from a later version".to_owned())
}
