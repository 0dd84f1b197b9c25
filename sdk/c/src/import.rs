//! Copying what the game passes in.

use std::ffi::CStr;

use hindbrain_sdk::pb;

use crate::{
    guard::Invalid,
    layout::{Element, Extents},
    members::{Aabb, Always, Array, Choice, Enum, Flag, Optional, Pointer, Text, Vec3},
};

/// More than the largest level needs, and less than any negative count becomes.
const MAX_COUNT: usize = 1 << 26;

pub trait Import {
    type Native;

    unsafe fn import(&self, extents: &Extents) -> Result<Self::Native, Invalid>;

    /// Any fault is said to be in `name`.
    unsafe fn import_as(&self, name: &str, extents: &Extents) -> Result<Self::Native, Invalid> {
        unsafe { self.import(extents) }.map_err(|invalid| invalid.within(name))
    }
}

/// Copies an argument that may not be null.
pub unsafe fn argument<T: Element + Import>(
    pointer: *const T,
    name: &str,
    extents: &Extents,
) -> Result<T::Native, Invalid> {
    unsafe { Pointer(pointer).import_as(name, extents) }?.ok_or_else(|| Invalid::null(name))
}

pub fn checked_count<T>(array: &Array<T>) -> Result<usize, Invalid> {
    match array.count {
        count if count > MAX_COUNT => {
            Err(Invalid::new(format!("has a count of {count}, and the limit is {MAX_COUNT}")))
        }
        count @ 1.. if array.first.is_null() => {
            Err(Invalid::new(format!("is null, but its count is {count}")))
        }
        count => Ok(count),
    }
}

pub fn only_one<T, const N: usize>(
    oneof: &str,
    cases: [Option<T>; N],
) -> Result<Option<T>, Invalid> {
    let mut chosen = cases.into_iter().flatten();
    match (chosen.next(), chosen.next()) {
        (first, None) => Ok(first),
        _ => Err(Invalid::new(format!("has more than one {oneof}"))),
    }
}

macro_rules! by_value {
    ($($type:ty => $native:ty: $convert:expr;)*) => {$(
        impl Import for $type {
            type Native = $native;

            unsafe fn import(&self, _: &Extents) -> Result<$native, Invalid> {
                Ok($convert(*self))
            }
        }
    )*};
}

by_value! {
    u32 => u32: u32::from;
    u64 => u64: u64::from;
    f32 => f32: f32::from;
    f64 => f64: f64::from;
    Flag => bool: |Flag(byte)| byte != 0;
    Choice => Option<bool>: |Choice(byte)| (byte != 0).then_some(true);
    Vec3 => pb::Vec3: |Vec3(parts)| parts.into();
    Aabb => pb::Aabb: |Aabb { min, max }| pb::Aabb { min: Some(min.0.into()), max: Some(max.0.into()) };
}

impl<E: TryFrom<i32>> Import for Enum<E> {
    type Native = i32;

    unsafe fn import(&self, _: &Extents) -> Result<i32, Invalid> {
        let unknown = |_| Invalid::new(format!("is {}, which is none of its values", self.0));
        E::try_from(self.0).map(|_| self.0).map_err(unknown)
    }
}

impl Import for Text {
    type Native = String;

    unsafe fn import(&self, _: &Extents) -> Result<String, Invalid> {
        let text = if self.0.is_null() { c"" } else { unsafe { CStr::from_ptr(self.0) } };
        text.to_str().map(str::to_owned).map_err(|_| Invalid::new("is not UTF-8"))
    }
}

impl<T: Import + Default + PartialEq> Import for Optional<T> {
    type Native = Option<T::Native>;

    unsafe fn import(&self, extents: &Extents) -> Result<Self::Native, Invalid> {
        match self.is_set {
            // C takes `.radius = 0.5f` without complaint, and leaves `is_set` false.
            Flag(0) if self.value != T::default() => {
                Err(Invalid::new("has a value, but is_set is false"))
            }
            Flag(0) => Ok(None),
            _ => unsafe { self.value.import(extents) }.map(Some),
        }
    }
}

impl<T: Import> Import for Always<T> {
    type Native = Option<T::Native>;

    unsafe fn import(&self, extents: &Extents) -> Result<Self::Native, Invalid> {
        unsafe { self.0.import(extents) }.map(Some)
    }
}

impl<T: Element + Import> Import for Pointer<T> {
    type Native = Option<T::Native>;

    unsafe fn import(&self, extents: &Extents) -> Result<Self::Native, Invalid> {
        (!self.0.is_null()).then(|| unsafe { extents.read(self.0).import(extents) }).transpose()
    }
}

impl<T: Element + Import> Import for Array<T> {
    type Native = Vec<T::Native>;

    unsafe fn import(&self, extents: &Extents) -> Result<Self::Native, Invalid> {
        let element = |index| {
            unsafe { extents.read(extents.nth(self.first, index)).import(extents) }
                .map_err(|invalid| invalid.within(&format!("[{index}]")))
        };
        (0..checked_count(self)?).map(element).collect()
    }
}
