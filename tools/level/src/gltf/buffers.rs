//! A glTF's binary data, fetched only when geometry needs it.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;

use super::document::{Document, item};
use super::meshopt::Packed;
use crate::error::{Fault, fault, quoted};
use crate::{file, limits};

pub(super) struct Buffers<'a> {
    document: &'a Document,
    binary_chunk: Option<&'a [u8]>,
    folder: &'a Path,
    loaded: Vec<OnceCell<Vec<u8>>>,
    unpacked: Vec<OnceCell<Vec<u8>>>,
    /// Of other files, and of what has been unpacked.
    extra_bytes: Cell<u64>,
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, binary_chunk: Option<&'a [u8]>, folder: &'a Path) -> Self {
        let loaded = vec![OnceCell::new(); document.buffers.len()];
        let unpacked = vec![OnceCell::new(); document.buffer_views.len()];
        Self { document, binary_chunk, folder, loaded, unpacked, extra_bytes: Cell::new(0) }
    }

    /// A buffer view's bytes, and its stride if it has one.
    pub fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), Fault> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let part = |buffer: usize, start: usize, length: usize| {
            self.buffer(buffer)?.get(start..start.saturating_add(length)).ok_or_else(|| {
                fault!("buffer view {index} runs past the end of its buffer; export it again")
            })
        };
        let bytes = if let Some(bytes) = self.unpacked[index].get() {
            bytes
        } else if let Some(packed) = Packed::of(view)? {
            self.spend(packed.unpacked_bytes())?;
            let bytes =
                packed.unpack(part(packed.buffer, packed.byte_offset, packed.byte_length)?)?;
            self.unpacked[index].get_or_init(|| bytes)
        } else {
            let start = view.byte_offset.unwrap_or_default().0 as usize;
            part(view.buffer.value(), start, view.byte_length.0 as usize)?
        };
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }

    fn spend(&self, bytes: u64) -> Result<(), Fault> {
        self.extra_bytes.set(self.extra_bytes.get().saturating_add(bytes));
        limits::check_bytes(self.extra_bytes.get())
    }

    fn buffer(&self, index: usize) -> Result<&[u8], Fault> {
        let Some(uri) = &item(&self.document.buffers, index, "buffer")?.uri else {
            return self
                .binary_chunk
                .ok_or_else(|| fault!("buffer {index} has no data; export it again"));
        };
        let cell = item(&self.loaded, index, "buffer")?;
        if let Some(bytes) = cell.get() {
            return Ok(bytes);
        }
        let bytes = self.load(uri).map_err(|why| fault!("buffer {}: {}", quoted(uri), why.0))?;
        Ok(cell.get_or_init(|| bytes))
    }

    fn load(&self, uri: &str) -> Result<Vec<u8>, Fault> {
        if uri.starts_with("data:") {
            return uri
                .split_once(";base64,")
                .and_then(|(_, data)| STANDARD.decode(data).ok())
                .ok_or_else(|| fault!("not valid base64; export it again"));
        }
        let path = path_of(uri, self.folder).ok_or_else(|| {
            fault!("not a relative path; keep it beside the level, or export as .glb")
        })?;
        self.spend(file::open(&path)?.1)?;
        file::bytes(&path)
    }
}

/// The file that a URI names, if it is a relative path.
pub(super) fn path_of(uri: &str, folder: &Path) -> Option<PathBuf> {
    if uri.contains(':') {
        return None;
    }
    let relative = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    (!relative.starts_with('/')).then(|| folder.join(relative))
}
