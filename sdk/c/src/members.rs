//! What the header's structs are made of. Any bytes at all are a valid value of each, so that
//! whatever a game wrote can be looked at before it is trusted.

use std::{ffi::c_char, marker::PhantomData};

use crate::layout::Element;

/// A C `bool`.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(transparent)]
pub struct Flag(pub u8);

/// A `bool` that chooses one case of a `oneof`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Choice(pub u8);

/// A number that should be one of the protocol's enum `E`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Enum<E>(pub i32, pub PhantomData<E>);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(pub *const c_char);

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct Vec3(pub [f32; 3]);

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Optional<T> {
    pub value: T,
    pub is_set: Flag,
}

/// A message that the protocol could leave out, and that C never does.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Always<T>(pub T);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Pointer<T>(pub *const T);

/// The elements are as far apart as the game's layout says.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Array<T> {
    pub first: *const T,
    pub count: usize,
}

impl Element for u32 {}
impl Element for u64 {}
impl Element for f32 {}
impl Element for Text {}
impl Element for Vec3 {}
impl Element for Aabb {}

impl From<bool> for Flag {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

impl<T: Default> From<Option<T>> for Optional<T> {
    fn from(value: Option<T>) -> Self {
        Self { is_set: value.is_some().into(), value: value.unwrap_or_default() }
    }
}

impl<T> Default for Array<T> {
    fn default() -> Self {
        Self { first: std::ptr::null(), count: 0 }
    }
}
