//! A glTF's binary data, fetched only when geometry needs it.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;

use super::document::{Document, item};
use crate::error::{Fault, fault, quoted};
use crate::{file, limits};

pub(super) struct Buffers<'a> {
    document: &'a Document,
    binary_chunk: Option<&'a [u8]>,
    folder: &'a Path,
    loaded: Vec<OnceCell<Vec<u8>>>,
    external_bytes: Cell<u64>,
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, binary_chunk: Option<&'a [u8]>, folder: &'a Path) -> Self {
        let loaded = vec![OnceCell::new(); document.buffers.len()];
        Self { document, binary_chunk, folder, loaded, external_bytes: Cell::new(0) }
    }

    /// A buffer view's bytes, and its stride if it has one.
    pub fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), Fault> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let start = view.byte_offset.unwrap_or_default().0 as usize;
        let bytes = self
            .buffer(view.buffer.value())?
            .get(start..start.saturating_add(view.byte_length.0 as usize))
            .ok_or_else(|| {
                fault!("buffer view {index} runs past the end of its buffer; export it again")
            })?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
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
        self.external_bytes.set(self.external_bytes.get() + file::open(&path)?.1);
        limits::check_bytes(self.external_bytes.get())?;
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
