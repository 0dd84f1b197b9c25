//! Getting a file's bytes, once its size is known to be within the limit.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::error::{Fault, fault};
use crate::limits::check_bytes;

/// The open file and its length.
pub(crate) fn open(path: &Path) -> Result<(File, u64), Fault> {
    // Looked at before opening, because opening a pipe waits for a writer.
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(fault!("it is not a regular file; give the path of the file itself"));
    }
    if metadata.len() == 0 {
        return Err(fault!("the file is empty; save or copy it again"));
    }
    check_bytes(metadata.len())?;
    Ok((File::open(path).map_err(unreadable)?, metadata.len()))
}

pub(crate) fn bytes(path: &Path) -> Result<Vec<u8>, Fault> {
    let (file, length) = open(path)?;
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

fn unreadable(error: io::Error) -> Fault {
    fault!("cannot be read: {error}; check the path and its permissions")
}
