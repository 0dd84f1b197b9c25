//! Reading single elements of a glTF accessor, so that a shared one is never copied whole.

use gltf::json::accessor::{Accessor, ComponentType, Type};
use gltf::json::validation::{Checked, USize64};

use super::buffers::Buffers;
use super::document::{Document, item};
use crate::error::{Fault, fault};

/// An accessor whose elements have `N` components, known to lie within its buffers.
pub(super) struct Elements<'a, const N: usize> {
    count: usize,
    /// With none, elements are zero unless replaced.
    base: Option<Column<'a, N>>,
    /// The sorted numbers of the replaced elements, and their values.
    sparse: Option<(Column<'a, 1>, Column<'a, N>)>,
    normalized: bool,
}

impl<'a, const N: usize> Elements<'a, N> {
    pub fn new(document: &Document, buffers: &'a Buffers, index: usize) -> Result<Self, Fault> {
        let accessor = item(&document.accessors, index, "accessor")?;
        match accessor.type_ {
            Checked::Valid(shape) if shape != Type::Mat2 && shape.multiplicity() == N => {
                Self::of(accessor, buffers)
            }
            _ => Err(fault!("accessor {index} has the wrong type for its use; export it again")),
        }
    }

    fn of(accessor: &Accessor, buffers: &'a Buffers) -> Result<Self, Fault> {
        let kind = known(&accessor.component_type)?.0;
        let offset = accessor.byte_offset.unwrap_or_default();
        let base = accessor
            .buffer_view
            .map(|view| Column::new(buffers, view.value(), offset, accessor.count, kind))
            .transpose()?;
        let sparse = match &accessor.sparse {
            Some(gltf::json::accessor::sparse::Sparse { count, indices, values, .. }) => {
                let index_kind = known(&indices.component_type)?.0;
                let (index_view, value_view) =
                    (indices.buffer_view.value(), values.buffer_view.value());
                Some((
                    Column::new(buffers, index_view, indices.byte_offset, *count, index_kind)?,
                    Column::new(buffers, value_view, values.byte_offset, *count, kind)?,
                ))
            }
            None => None,
        };
        Ok(Self { count: accessor.count.0 as usize, base, sparse, normalized: accessor.normalized })
    }

    pub fn get(&self, at: usize) -> Result<[f64; N], Fault> {
        if at >= self.count {
            return Err(fault!(
                "it asks for element {at} of an accessor that has {}; export it again",
                self.count
            ));
        }
        let replaced =
            self.sparse.as_ref().and_then(|(numbers, values)| Some((values, numbers.find(at)?)));
        Ok(match replaced.or(self.base.as_ref().map(|base| (base, at))) {
            Some((column, at)) => column.get(at, self.normalized),
            None => [0.0; N],
        })
    }
}

fn known<T>(checked: &Checked<T>) -> Result<&T, Fault> {
    match checked {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => {
            Err(fault!("an accessor has an unknown component type; export it again"))
        }
    }
}

/// `count` evenly spaced elements, all within `bytes`.
struct Column<'a, const N: usize> {
    bytes: &'a [u8],
    stride: usize,
    count: usize,
    kind: ComponentType,
}

impl<'a, const N: usize> Column<'a, N> {
    fn new(
        buffers: &'a Buffers,
        view: usize,
        offset: USize64,
        count: USize64,
        kind: ComponentType,
    ) -> Result<Self, Fault> {
        let (bytes, stride) = buffers.view(view)?;
        let (start, count, size) = (offset.0 as usize, count.0 as usize, N * kind.size());
        // Some exporters write a stride of 0 for "tightly packed", as glTF 1 did.
        let stride = stride.filter(|&stride| stride > 0).unwrap_or(size);
        let length =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = bytes.get(start..start.saturating_add(length)).ok_or_else(|| {
            fault!("an accessor runs past the end of buffer view {view}; export it again")
        })?;
        Ok(Self { bytes, stride, count, kind })
    }

    /// `at` is below `count`.
    fn get(&self, at: usize, normalized: bool) -> [f64; N] {
        let size = self.kind.size();
        std::array::from_fn(|component| {
            let mut word = [0; 4];
            word[..size]
                .copy_from_slice(&self.bytes[at * self.stride + component * size..][..size]);
            let bits = u32::from_le_bytes(word);
            let (value, full): (f64, f64) = match self.kind {
                ComponentType::F32 => return f32::from_bits(bits).into(),
                ComponentType::U32 => return bits.into(),
                ComponentType::U16 => (bits.into(), u16::MAX.into()),
                ComponentType::U8 => (bits.into(), u8::MAX.into()),
                ComponentType::I16 => ((bits as i16).into(), i16::MAX.into()),
                ComponentType::I8 => ((bits as i8).into(), i8::MAX.into()),
            };
            if normalized { (value / full).max(-1.0) } else { value }
        })
    }
}

impl Column<'_, 1> {
    fn find(&self, wanted: usize) -> Option<usize> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            let [found] = self.get(middle, false);
            match (found as usize).cmp(&wanted) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}
