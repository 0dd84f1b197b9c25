//! Naming a level by its chunks' hashes, and receiving the chunks that are missing.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use hindbrain_model::limits;
use hindbrain_proto::{cluster::v1 as cluster, v1 as pb};
use sha2::{Digest, Sha256};

use crate::{
    Space,
    invalid::{Checked, at_most, invalid},
};

pub type ChunkHash = [u8; 32];

/// Everything that decides what a level is.
#[derive(Clone, Debug, PartialEq)]
pub struct LevelName {
    pub chunks: Vec<ChunkHash>,
    /// For the chunks that state none.
    pub space: Space,
}

/// A level's name and its bytes, one chunk for each hash. A service that only asks about a level,
/// and never supplies it, has no chunks.
#[derive(Clone, Debug)]
pub struct LevelSource {
    pub name: LevelName,
    pub chunks: Vec<Bytes>,
}

impl LevelName {
    pub fn new(hashes: &[Bytes], space: Space) -> Checked<Self> {
        at_most("level chunks", hashes.len(), limits::LEVEL_CHUNKS)?;
        if hashes.is_empty() {
            return Err(invalid!("the level is missing: name at least one chunk"));
        }
        let read = |hash: &Bytes| {
            hash[..].try_into().map_err(|_| {
                invalid!("a level chunk's hash is {} bytes; SHA-256 gives 32", hash.len())
            })
        };
        let (mut chunks, mut seen) =
            (hashes.iter().map(read).collect::<Checked<Vec<ChunkHash>>>()?, BTreeSet::new());
        // A chunk that is named twice adds nothing, and would get round the limit on bytes.
        chunks.retain(|&hash| seen.insert(hash));
        Ok(Self { chunks, space })
    }

    pub fn read(name: &cluster::LevelName) -> Checked<Self> {
        Self::new(&name.chunks, Space::read(name.space)?)
    }

    pub fn to_proto(&self) -> cluster::LevelName {
        cluster::LevelName {
            chunks: self.chunks.iter().map(|hash| Bytes::copy_from_slice(hash)).collect(),
            space: Some(self.space.to_proto()),
        }
    }

    /// One hash for the whole level.
    pub fn digest(&self) -> ChunkHash {
        Sha256::digest(prost::Message::encode_to_vec(&self.to_proto())).into()
    }
}

impl LevelSource {
    pub fn chunk(&self, hash: &[u8]) -> Option<&Bytes> {
        self.chunks.get(self.name.chunks.iter().position(|known| known == hash)?)
    }
}

/// A level on its way in.
pub struct Upload {
    name: LevelName,
    missing: BTreeSet<ChunkHash>,
    held: BTreeMap<ChunkHash, Bytes>,
}

impl Upload {
    pub fn new(name: LevelName, known: impl Fn(&ChunkHash) -> Option<Bytes>) -> Self {
        let held: BTreeMap<_, _> =
            name.chunks.iter().filter_map(|hash| Some((*hash, known(hash)?))).collect();
        Self {
            missing: name.chunks.iter().copied().filter(|hash| !held.contains_key(hash)).collect(),
            held,
            name,
        }
    }

    /// The request for what is still missing, if anything is.
    pub fn wanted(&self) -> Option<pb::ChunksWanted> {
        (!self.is_complete()).then(|| pb::ChunksWanted {
            hashes: self.missing.iter().map(|hash| Bytes::copy_from_slice(hash)).collect(),
        })
    }

    pub fn is_complete(&self) -> bool {
        self.missing.is_empty()
    }

    pub fn add(&mut self, chunk: &[u8]) -> Checked<()> {
        let hash: ChunkHash = Sha256::digest(chunk).into();
        if !self.missing.remove(&hash) {
            return Err(invalid!(
                "a level chunk is corrupt or was not asked for: its SHA-256 is {:x}",
                Bytes::copy_from_slice(&hash)
            ));
        }
        // A copy, so that it does not keep the connection's whole buffer alive.
        self.held.insert(hash, Bytes::copy_from_slice(chunk));
        at_most("bytes in the level", self.held.values().map(Bytes::len).sum(), limits::LEVEL_BYTES)
    }

    pub fn finish(self) -> LevelSource {
        LevelSource {
            chunks: self
                .name
                .chunks
                .iter()
                .filter_map(|hash| self.held.get(hash).cloned())
                .collect(),
            name: self.name,
        }
    }
}
