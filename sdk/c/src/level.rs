//! Levels.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use hindbrain_sdk::{Embedding, LevelData};

use crate::{
    guard::{Invalid, create, destroy},
    import::{argument, checked_count},
    layout::{Extents, Layout},
    members::Array,
    messages::{LevelChunk, ResultCode},
};

const HASH_BYTES: usize = 32;

pub struct Level {
    pub data: LevelData,
    /// One after the other.
    hashes: Vec<u8>,
    /// By cache folder. They hold its bakes for its embedded matches, until it is freed.
    embeddings: Mutex<BTreeMap<String, Embedding>>,
}

impl Level {
    pub fn embedding(&self, cache_folder: String) -> Embedding {
        let new = |folder: &String| match folder.is_empty() {
            true => Embedding::default(),
            false => Embedding::default().with_cache(folder.into()),
        };
        let mut embeddings = self.embeddings.lock().unwrap_or_else(PoisonError::into_inner);
        embeddings.entry(cache_folder).or_insert_with_key(new).clone()
    }
}

impl From<LevelData> for Level {
    fn from(data: LevelData) -> Self {
        Self { hashes: data.hashes().concat(), data, embeddings: Mutex::default() }
    }
}

/// Copies a level of any size, and cuts it into chunks. That takes time, so do it while loading,
/// and use the level for every match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_level_new_with_layout(
    layout: *const Layout,
    whole: *const LevelChunk,
    level: *mut *mut Level,
) -> ResultCode {
    unsafe {
        create(level, "level", || {
            Ok(LevelData::new(argument(whole, "whole", &Extents::of(layout)?)?).into())
        })
    }
}

/// Names a level that the service already has, by `count` hashes from hb_level_hashes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_level_named(
    hashes: *const u8,
    count: usize,
    level: *mut *mut Level,
) -> ResultCode {
    unsafe {
        create(level, "level", || {
            let first = hashes.cast::<[u8; HASH_BYTES]>();
            let count = checked_count(&Array { first, count })
                .map_err(|invalid: Invalid| invalid.within("hashes"))?;
            let hashes = (0..count).map(|index| first.add(index).read().to_vec().into());
            Ok(LevelData::named(hashes).into())
        })
    }
}

/// The SHA-256 of each chunk, 32 bytes each, and in `count` how many there are. They last as long
/// as the level. NULL if either argument is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_level_hashes(level: *const Level, count: *mut usize) -> *const u8 {
    if count.is_null() {
        return std::ptr::null();
    }
    let hashes = unsafe { level.as_ref() }.map(|level| &level.hashes);
    unsafe { count.write(hashes.map_or(0, |hashes| hashes.len() / HASH_BYTES)) };
    hashes.map_or(std::ptr::null(), |hashes| hashes.as_ptr())
}

/// Frees a level. Matches that were opened on it go on. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_level_free(level: *mut Level) {
    unsafe { destroy(level) }
}
