//! The file: a signature, a version, then records, each after its length and two checksums.
//!
//! From format 2 the records are pieces of one Zstandard stream, which is flushed after each.

use std::{
    fs::File,
    io::{self, BufReader, Read, Write},
    path::Path,
};

use hindbrain_proto::recording::v1::{Sightings, record::Event};
use prost::Message;
use zstd::stream::{
    raw::{CParameter, DParameter, Decoder as Unpacker, InBuffer, Operation, OutBuffer},
    write::Encoder as Packer,
};

use crate::{Error, Record, plans::Plans, sightings::Table};

const SIGNATURE: &[u8; 20] = b"Hindbrain recording\n";
pub const FORMAT_VERSION: u32 = 2;
/// 512 KiB holds the last tick of a match of 1,024 bots, which is most of what a tick repeats.
const WINDOW_LOG: u32 = 19;
/// Zstandard's default leaves such a match too large.
const LEVEL: i32 = 6;
/// Far above what 1,024 bots that all perceive each other make in a tick.
const MAX_RECORD_BYTES: usize = 512 << 20;
/// A list of this many entries repays a block, and so a Huffman table, of its own.
const OWN_BLOCK: usize = 128;

/// Turns one match's records into the bytes of its file.
pub(crate) struct Encoder {
    packer: Packer<'static, Vec<u8>>,
    is_begun: bool,
    sightings: Table,
    plans: Plans,
}

impl Encoder {
    pub fn new() -> io::Result<Self> {
        let mut packer = Packer::new(Vec::new(), LEVEL)?;
        // Small tables, because a service may be recording hundreds of matches.
        for parameter in
            [CParameter::WindowLog(WINDOW_LOG), CParameter::HashLog(17), CParameter::ChainLog(15)]
        {
            packer.set_parameter(parameter)?;
        }
        Ok(Self { packer, is_begun: false, sightings: Table::default(), plans: Plans::default() })
    }

    /// The file can be read up to the end of these bytes, even if no more follow.
    pub fn encode(&mut self, record: &Record) -> io::Result<Vec<u8>> {
        let mut record = record.clone();
        // The lists of sightings end the record, and each has an alphabet of its own. An entry is
        // nearly always a byte, and a cut in the wrong place costs only compression.
        let mut lists = Vec::new();
        if let Some(Event::Answered(answered)) = &mut record.event {
            self.plans.pack(answered);
            self.sightings.pack(answered);
            let sizes = |it: &Sightings| [it.exposed.len(), it.kinds.len(), it.skips.len()];
            lists.extend(answered.sightings.iter().flat_map(sizes));
        }
        let encoded = record.encode_to_vec();
        let (mut rest, mut blocks) = (encoded.as_slice(), Vec::new());
        for size in lists.into_iter().take_while(|&size| size >= OWN_BLOCK) {
            let (before, list) = rest.split_at(rest.len() - size);
            blocks.push(list);
            rest = before;
        }
        for block in [rest].into_iter().chain(blocks.into_iter().rev()) {
            self.packer.write_all(block)?;
            self.packer.flush()?;
        }
        let packed = std::mem::take(self.packer.get_mut());
        let mut bytes = Vec::new();
        if !std::mem::replace(&mut self.is_begun, true) {
            bytes.extend(SIGNATURE);
            bytes.extend(FORMAT_VERSION.to_le_bytes());
        }
        let length = (packed.len() as u32).to_le_bytes();
        bytes.extend(length);
        bytes.extend(crc32fast::hash(&length).to_le_bytes());
        bytes.extend(crc32fast::hash(&packed).to_le_bytes());
        bytes.extend(packed);
        Ok(bytes)
    }
}

fn unpack(unpacker: &mut Unpacker, packed: &[u8]) -> Option<Vec<u8>> {
    let mut input = InBuffer::around(packed);
    let mut bytes = Vec::with_capacity(4 * packed.len() + 64);
    while bytes.len() <= MAX_RECORD_BYTES {
        let filled = bytes.len();
        unpacker.run(&mut input, &mut OutBuffer::around_pos(&mut bytes, filled)).ok()?;
        if bytes.len() == bytes.capacity() {
            bytes.reserve(1);
        } else if input.pos() == packed.len() {
            return Some(bytes);
        }
    }
    None
}

/// A file's records, in order.
pub struct Reader {
    file: BufReader<File>,
    offset: u64,
    has_ended: bool,
    /// Format 1 is not compressed.
    unpacker: Option<Unpacker<'static>>,
    sightings: Table,
    plans: Plans,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let mut reader = Self {
            file: BufReader::new(File::open(path)?),
            offset: 0,
            has_ended: false,
            unpacker: None,
            sightings: Table::default(),
            plans: Plans::default(),
        };
        if reader.bytes(SIGNATURE.len())?.is_none_or(|signature| signature != SIGNATURE) {
            return Err(Error::NotARecording);
        }
        match reader.number()?.ok_or(Error::NoLevel)? {
            0 => Err(Error::Damaged(SIGNATURE.len() as u64)),
            1 => Ok(reader),
            FORMAT_VERSION => {
                reader
                    .unpacker
                    .insert(Unpacker::new()?)
                    .set_parameter(DParameter::WindowLogMax(WINDOW_LOG))?;
                Ok(reader)
            }
            version => Err(Error::TooNew(version)),
        }
    }

    /// Whether the records so far stop before the match did, as after a crash.
    pub fn is_cut_short(&self) -> bool {
        !self.has_ended
    }

    /// Takes only as much memory as the file has bytes, whatever `count` claims.
    fn bytes(&mut self, count: usize) -> Result<Option<Vec<u8>>, Error> {
        let mut bytes = Vec::new();
        self.offset += (&mut self.file).take(count as u64).read_to_end(&mut bytes)? as u64;
        Ok(Some(bytes).filter(|bytes| bytes.len() == count))
    }

    fn number(&mut self) -> Result<Option<u32>, Error> {
        Ok(self.bytes(4)?.and_then(|bytes| bytes.try_into().ok()).map(u32::from_le_bytes))
    }

    fn decode(&mut self, mut bytes: Vec<u8>) -> Option<Record> {
        if let Some(unpacker) = &mut self.unpacker {
            bytes = unpack(unpacker, &bytes)?;
        }
        let mut record = Record::decode(bytes.as_slice()).ok()?;
        if let Some(Event::Answered(answered)) = &mut record.event {
            self.plans.unpack(answered);
            self.sightings.unpack(answered)?;
        }
        Some(record)
    }

    fn next_record(&mut self) -> Result<Option<Record>, Error> {
        let start = self.offset;
        let Some(((length, length_sum), sum)) =
            self.number()?.zip(self.number()?).zip(self.number()?)
        else {
            return Ok(None);
        };
        if crc32fast::hash(&length.to_le_bytes()) == length_sum {
            let Some(bytes) = self.bytes(length as usize)? else { return Ok(None) };
            if crc32fast::hash(&bytes) == sum
                && let Some(record) = self.decode(bytes)
            {
                self.has_ended = matches!(record.event, Some(Event::End(_)));
                return Ok(Some(record));
            }
        }
        // Losing power can leave zeros in place of the last writes.
        match (&mut self.file).bytes().find(|byte| !matches!(byte, Ok(0))).transpose()? {
            None => Ok(None),
            Some(_) => Err(Error::Damaged(start)),
        }
    }
}

impl Iterator for Reader {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_record().transpose()
    }
}
