//! A game's message, before it is decoded.
//!
//! Two bytes can stand for an entity that takes hundreds in memory, so lists are counted first.

use bytes::Bytes;
use hindbrain_model::limits;
use hindbrain_proto::v1 as pb;
use prost::{
    Message,
    encoding::{self, DecodeContext, WireType},
};

use crate::invalid::{Checked, at_most, invalid};

/// A message this small cannot swell into much.
const HARMLESS_BYTES: usize = 64 << 10;
/// Above every list's own limit, whose error says more.
const MAX_ENTRIES: usize = 4 * limits::LEVEL_MARKERS;
const TICK_OVERLAY: &[u32] = &[8];
const OPEN_DECLARATIONS_AND_INTENTS: &[u32] = &[4, 10];

/// The same on the wire as [`pb::PlayRequest`].
#[derive(Message)]
pub struct Envelope {
    #[prost(oneof = "Letter", tags = "1, 2, 3, 4, 5, 6")]
    pub letter: Option<Letter>,
}

#[derive(prost::Oneof)]
pub enum Letter {
    #[prost(bytes = "bytes", tag = "1")]
    Open(Bytes),
    #[prost(bytes = "bytes", tag = "2")]
    Chunk(Bytes),
    #[prost(bytes = "bytes", tag = "3")]
    Declare(Bytes),
    #[prost(bytes = "bytes", tag = "4")]
    Tick(Bytes),
    #[prost(bytes = "bytes", tag = "5")]
    HandOver(Bytes),
    #[prost(bytes = "bytes", tag = "6")]
    Save(Bytes),
}

impl Letter {
    pub fn read_open(bytes: Bytes) -> Checked<pb::Open> {
        decode("`open`", bytes, OPEN_DECLARATIONS_AND_INTENTS, pb::Open::default())
    }

    pub fn read_declarations(bytes: Bytes) -> Checked<pb::Declarations> {
        decode("`declare`", bytes, &[], pb::Declarations::default())
    }

    /// The memory of `spare` is used again.
    pub fn read_tick(bytes: Bytes, mut spare: pb::Tick) -> Checked<pb::Tick> {
        spare.clear();
        decode("a tick", bytes, TICK_OVERLAY, spare)
    }

    /// The number of a tick that could not be read, as far as that can be told.
    pub fn tick_number(bytes: Bytes) -> u64 {
        #[derive(Message)]
        struct Numbered {
            #[prost(uint64, tag = "1")]
            number: u64,
        }
        let mut tick = Numbered::default();
        let _ = tick.merge(bytes);
        tick.number
    }
}

/// The lists within the `nested` fields are counted too.
fn decode<M: Message>(name: &str, bytes: Bytes, nested: &[u32], mut empty: M) -> Checked<M> {
    let corrupt = |error| invalid!("{name} is corrupt: {error}");
    if bytes.len() > HARMLESS_BYTES {
        let entries = count_entries(&bytes, nested).map_err(corrupt)?;
        at_most(&format!("entries in the lists of {name}"), entries, MAX_ENTRIES)?;
    }
    // A slice is quicker to read from.
    empty.merge(&bytes[..]).map(|()| empty).map_err(corrupt)
}

fn count_entries(mut bytes: &[u8], nested: &[u32]) -> Result<usize, prost::DecodeError> {
    let mut entries = 0;
    while !bytes.is_empty() {
        let (tag, kind) = encoding::decode_key(&mut bytes)?;
        let mut field = bytes;
        encoding::skip_field(kind, tag, &mut bytes, DecodeContext::default())?;
        entries += 1;
        if nested.contains(&tag) && kind == WireType::LengthDelimited {
            let length = prost::decode_length_delimiter(&mut field)?;
            entries += count_entries(&field[..length], &[])?;
        }
    }
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn millions_of_empty_entries_are_refused_before_they_are_decoded() {
        let overlay =
            pb::Overlay { smoke: vec![pb::Smoke::default(); 70_000], ..Default::default() };
        let tick = pb::Tick { number: 9, overlay: Some(overlay), ..Default::default() };
        let request = pb::PlayRequest { message: Some(pb::play_request::Message::Tick(tick)) };
        let Some(Letter::Tick(bytes)) = Envelope::decode(&*request.encode_to_vec()).unwrap().letter
        else {
            panic!("the envelope does not match the request");
        };
        assert_eq!(Letter::tick_number(bytes.clone()), 9);
        assert_eq!(
            Letter::read_tick(bytes, pb::Tick::default()).unwrap_err().0,
            "there are 70002 entries in the lists of a tick, and the limit is 65536"
        );
    }
}
