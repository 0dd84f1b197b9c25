//! Buffer views that are packed with `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use gltf::json::buffer::View;
use meshoptimizer_rs::{
    Workspace,
    codec::{self, Filter, Mode},
};
use serde::Deserialize;

use crate::error::{Fault, fault};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Packed {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

impl Packed {
    pub fn of(view: &View) -> Result<Option<Self>, Fault> {
        let extensions = view.extensions.iter().flat_map(|all| &all.others);
        let mut found = extensions.filter(|(name, _)| name.ends_with("_meshopt_compression"));
        let read = |(name, value)| {
            Self::deserialize(value)
                .map_err(|error| fault!("its {name} is not valid: {error}; export it again"))
        };
        found.next().map(read).transpose()
    }

    pub fn unpacked_bytes(&self) -> u64 {
        (self.count as u64).saturating_mul(self.byte_stride as u64)
    }

    pub fn unpack(&self, packed: &[u8]) -> Result<Vec<u8>, Fault> {
        let (count, stride, space) = (self.count, self.byte_stride, &mut Workspace::default());
        let mut unpack = || {
            let filter = Filter::parse(self.filter.as_deref().unwrap_or("NONE"))?;
            let mode = Mode::parse(&self.mode)?;
            if mode != Mode::Attributes {
                return codec::decode_buffer_view(mode, filter, count, stride, packed, space);
            }
            // Only this call knows the newer vertex format, which the KHR extension allows.
            let mut bytes = codec::decode_vertex_buffer(count, stride, packed, space)?;
            match filter {
                Filter::Octahedral => codec::decode_filter_oct(&mut bytes, count, stride, space)?,
                Filter::Quaternion => codec::decode_filter_quat(&mut bytes, count, stride, space)?,
                Filter::Exponential => codec::decode_filter_exp(&mut bytes, count, stride, space)?,
                _ => {}
            }
            Ok(bytes)
        };
        unpack().map_err(|error| {
            fault!("its meshopt data cannot be unpacked ({error}); export it again")
        })
    }
}
