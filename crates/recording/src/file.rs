//! The file: a signature, a version, then records, each with its length and checksum.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read},
    path::Path,
};

use prost::Message;

use crate::{Error, Record};

const SIGNATURE: &[u8; 20] = b"Hindbrain recording\n";
pub const FORMAT_VERSION: u32 = 1;

pub(crate) fn header() -> Vec<u8> {
    [SIGNATURE.as_slice(), &FORMAT_VERSION.to_le_bytes()].concat()
}

pub(crate) fn frame(record: &Record) -> Vec<u8> {
    let bytes = record.encode_to_vec();
    [&(bytes.len() as u32).to_le_bytes(), &crc32fast::hash(&bytes).to_le_bytes(), bytes.as_slice()]
        .concat()
}

/// A file's records, in order.
pub struct Reader {
    file: BufReader<File>,
    offset: u64,
    is_cut_short: bool,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let mut reader =
            Self { file: BufReader::new(File::open(path)?), offset: 0, is_cut_short: false };
        if reader.bytes(SIGNATURE.len())?.is_none_or(|signature| signature != SIGNATURE) {
            return Err(Error::NotARecording);
        }
        match reader.number()?.ok_or(Error::NoLevel)? {
            1..=FORMAT_VERSION => Ok(reader),
            version => Err(Error::TooNew(version)),
        }
    }

    /// Whether the file ended part of the way through a record, as it does after a crash.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// Takes only as much memory as the file has bytes, whatever `count` claims.
    fn bytes(&mut self, count: usize) -> Result<Option<Vec<u8>>, Error> {
        let mut bytes = Vec::new();
        self.offset += (&mut self.file).take(count as u64).read_to_end(&mut bytes)? as u64;
        self.is_cut_short |= bytes.len() < count;
        Ok(Some(bytes).filter(|bytes| bytes.len() == count))
    }

    fn number(&mut self) -> Result<Option<u32>, Error> {
        Ok(self.bytes(4)?.and_then(|bytes| bytes.try_into().ok()).map(u32::from_le_bytes))
    }

    fn next_record(&mut self) -> Result<Option<Record>, Error> {
        let start = self.offset;
        if self.file.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let Some((length, checksum)) = self.number()?.zip(self.number()?) else { return Ok(None) };
        let Some(bytes) = self.bytes(length as usize)? else { return Ok(None) };
        let record =
            Record::decode(bytes.as_slice()).ok().filter(|_| crc32fast::hash(&bytes) == checksum);
        record.map(Some).ok_or(Error::Damaged(start))
    }
}

impl Iterator for Reader {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_record().transpose()
    }
}
