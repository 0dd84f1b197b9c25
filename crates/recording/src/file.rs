//! The file: a signature, a version, then records, each after its length and two checksums.

use std::{
    fs::File,
    io::{BufReader, Read},
    path::Path,
};

use hindbrain_proto::recording::v1::record::Event;
use prost::Message;

use crate::{Error, Record};

const SIGNATURE: &[u8; 20] = b"Hindbrain recording\n";
pub const FORMAT_VERSION: u32 = 1;

pub(crate) fn header() -> Vec<u8> {
    [SIGNATURE.as_slice(), &FORMAT_VERSION.to_le_bytes()].concat()
}

pub(crate) fn frame(record: &Record) -> Vec<u8> {
    let bytes = record.encode_to_vec();
    let length = (bytes.len() as u32).to_le_bytes();
    [
        &length,
        &crc32fast::hash(&length).to_le_bytes(),
        &crc32fast::hash(&bytes).to_le_bytes(),
        bytes.as_slice(),
    ]
    .concat()
}

/// A file's records, in order.
pub struct Reader {
    file: BufReader<File>,
    offset: u64,
    has_ended: bool,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let mut reader =
            Self { file: BufReader::new(File::open(path)?), offset: 0, has_ended: false };
        if reader.bytes(SIGNATURE.len())?.is_none_or(|signature| signature != SIGNATURE) {
            return Err(Error::NotARecording);
        }
        match reader.number()?.ok_or(Error::NoLevel)? {
            0 => Err(Error::Damaged(SIGNATURE.len() as u64)),
            1..=FORMAT_VERSION => Ok(reader),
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

    fn next_record(&mut self) -> Result<Option<Record>, Error> {
        let start = self.offset;
        let Some(((length, length_sum), sum)) =
            self.number()?.zip(self.number()?).zip(self.number()?)
        else {
            return Ok(None);
        };
        if crc32fast::hash(&length.to_le_bytes()) == length_sum {
            let Some(bytes) = self.bytes(length as usize)? else { return Ok(None) };
            if let Some(record) =
                Record::decode(bytes.as_slice()).ok().filter(|_| crc32fast::hash(&bytes) == sum)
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
