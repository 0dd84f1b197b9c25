//! A match's state as the game holds it. It is a stored format: see `tests/stored`.
//!
//! One byte gives the format, and 32 are left for a seal. The rest is one zstd frame of three
//! MessagePack values with named fields: all that world keeps, the counters of one-shot actions, and
//! the minds.

use std::io::Read;

use bytes::Bytes;
use hindbrain_model::{Snapshots, limits};
use hindbrain_sim::WorldState;
use rmp::Marker;
use serde::Serialize;

use crate::{
    IntentWriter,
    invalid::{Checked, at_most, invalid},
};

const FORMAT: u8 = 1;
pub const SEAL: std::ops::Range<usize> = 1..33;
/// It has to fit in `open`, beside the declarations.
const MAX_BYTES: usize = limits::MESSAGE_BYTES * 3 / 4;
/// Unpacked, apart from the minds.
const WORLD_BYTES: usize = 8 << 20;
/// No list of a real match is as long.
const MAX_ENTRIES: usize = 8 * limits::REQUESTS;

/// What becomes of the counters of one-shot actions.
#[derive(Clone, Copy, PartialEq)]
pub enum Counters {
    /// The same game goes on, and has already acted on them.
    Keep,
    /// A game that loads this would take them for new actions.
    Drop,
}

/// One that has been read. Its values are finite and its lists are bounded, but it is not trusted.
#[derive(Default)]
pub struct Checkpoint {
    pub(crate) world: WorldState,
    pub(crate) writer: IntentWriter,
    pub(crate) snapshots: Snapshots,
}

/// One that has yet to be packed, which any thread may do.
pub struct Draft {
    world: Vec<u8>,
    snapshots: Snapshots,
}

impl Draft {
    pub(crate) fn new(
        world: &WorldState,
        writer: Option<&IntentWriter>,
        snapshots: Snapshots,
    ) -> Self {
        let minds: usize = snapshots.bots.iter().map(|bot| 2048 + bot.mind.len()).sum();
        let mut bytes = Vec::with_capacity(4096 + minds);
        write(&mut bytes, world);
        write(&mut bytes, &writer.map(IntentWriter::counters).unwrap_or_default());
        Self { world: bytes, snapshots }
    }

    /// About how much there is to pack.
    pub fn bytes(&self) -> usize {
        self.world.capacity()
    }

    /// With no seal. Of a match too large to carry whole, the last minds are left out.
    pub fn pack(self) -> Vec<u8> {
        let Self { world: mut plain, mut snapshots } = self;
        let world_bytes = plain.len();
        loop {
            write(&mut plain, &snapshots);
            let frame = zstd::bulk::Compressor::new(1).and_then(|mut packer| {
                packer.include_checksum(true)?;
                packer.compress(&plain)
            });
            match frame {
                Ok(frame) if frame.len() <= MAX_BYTES => {
                    return [&[FORMAT][..], &[0; SEAL.end - SEAL.start], &frame].concat();
                }
                Ok(_) if !snapshots.bots.is_empty() => {
                    snapshots.bots.truncate(snapshots.bots.len() * 3 / 4);
                    plain.truncate(world_bytes);
                }
                _ => return Vec::new(),
            }
        }
    }
}

fn write(bytes: &mut Vec<u8>, value: &impl Serialize) {
    rmp_serde::encode::write_named(bytes, value).expect("the model's values all serialise");
}

impl Checkpoint {
    /// For a match that has this many bots. `None` if there are no bytes.
    pub fn read(packed: &Bytes, bots: usize) -> Checked<Option<Self>> {
        let frame = match (packed.first(), packed.get(SEAL.end..)) {
            (None, _) => return Ok(None),
            (Some(&FORMAT), Some(frame)) => frame,
            _ => return Err(invalid!("the checkpoint is damaged, or is from a later version")),
        };
        let damaged =
            |cause: &dyn std::fmt::Display| invalid!("the checkpoint is damaged: {cause}");
        let (most, mut plain) = (WORLD_BYTES + bots * limits::SAVED_MIND_BYTES, Vec::new());
        let unpacked = zstd::Decoder::with_buffer(frame).and_then(|mut unpacker| {
            unpacker.window_log_max(23)?;
            unpacker.take(most as u64 + 1).read_to_end(&mut plain)
        });
        at_most("bytes in the checkpoint", unpacked.map_err(|it| damaged(&it))?, most)?;
        check_values(&plain).ok_or_else(|| damaged(&"a number or a list is out of range"))?;
        let (world, counters, mut snapshots) =
            hindbrain_unpack::checkpoint(&plain).map_err(|it| damaged(&it))?;
        snapshots.bots.retain(|bot| bot.mind.len() <= limits::SAVED_MIND_BYTES);
        Ok(Some(Self { world, writer: IntentWriter::with(counters), snapshots }))
    }
}

/// `None` unless every number is finite and every list is short enough, whatever they stand for.
fn check_values(mut bytes: &[u8]) -> Option<()> {
    use rmp::decode::{
        read_array_len, read_bin_len, read_f32, read_f64, read_int, read_map_len, read_str_len,
    };
    while let Some(&first) = bytes.first() {
        let rest = &mut bytes;
        let is_short = |entries: u32| entries as usize <= MAX_ENTRIES;
        let skipped = match Marker::from_u8(first) {
            Marker::F32 => read_f32(rest).ok()?.is_finite().then_some(0)?,
            Marker::F64 => read_f64(rest).ok()?.is_finite().then_some(0)?,
            Marker::FixArray(_) | Marker::Array16 | Marker::Array32 => {
                is_short(read_array_len(rest).ok()?).then_some(0)?
            }
            Marker::FixMap(_) | Marker::Map16 | Marker::Map32 => {
                is_short(read_map_len(rest).ok()?).then_some(0)?
            }
            Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32 => {
                read_str_len(rest).ok()?
            }
            Marker::Bin8 | Marker::Bin16 | Marker::Bin32 => read_bin_len(rest).ok()?,
            Marker::Null | Marker::True | Marker::False => 1,
            _ => read_int::<i128, _>(rest).ok().map(|_| 0)?,
        };
        bytes = bytes.get(skipped as usize..)?;
    }
    Some(())
}
