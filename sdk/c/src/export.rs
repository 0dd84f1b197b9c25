//! Laying out what the game is given.

use std::marker::PhantomData;

use hindbrain_sdk::pb;

use crate::{
    arena::Arena,
    layout::Element,
    members::{Always, Array, Enum, Flag, Optional, Pointer, Text, Vec3},
};

pub trait Export {
    type Native;

    /// Whatever the result points to is in `arena`.
    fn export(native: &Self::Native, arena: &mut Arena) -> Self;
}

macro_rules! by_value {
    ($($native:ty => $type:ty: $convert:expr;)*) => {$(
        impl Export for $type {
            type Native = $native;

            fn export(native: &$native, _: &mut Arena) -> Self {
                $convert(*native)
            }
        }
    )*};
}

by_value! {
    u32 => u32: u32::from;
    u64 => u64: u64::from;
    f32 => f32: f32::from;
    f64 => f64: f64::from;
    bool => Flag: Flag::from;
    pb::Vec3 => Vec3: |vector: pb::Vec3| Vec3(vector.into());
    Option<pb::Vec3> => Always<Vec3>: |vector: Option<pb::Vec3>| Always(Vec3(vector.unwrap_or_default().into()));
}

impl<E> Export for Enum<E> {
    type Native = i32;

    fn export(number: &i32, _: &mut Arena) -> Self {
        Self(*number, PhantomData)
    }
}

impl Export for Text {
    type Native = String;

    fn export(text: &String, arena: &mut Arena) -> Self {
        arena.text(text)
    }
}

impl<T: Export + Default> Export for Optional<T> {
    type Native = Option<T::Native>;

    fn export(native: &Self::Native, arena: &mut Arena) -> Self {
        native.as_ref().map(|native| T::export(native, arena)).into()
    }
}

impl<T: Element + Export> Export for Pointer<T> {
    type Native = Option<T::Native>;

    fn export(native: &Self::Native, arena: &mut Arena) -> Self {
        Self(arena.array(native.as_slice()).first)
    }
}

impl<T: Element + Export<Native: Default>> Export for Always<Pointer<T>> {
    type Native = Option<T::Native>;

    fn export(native: &Self::Native, arena: &mut Arena) -> Self {
        let value = T::export(native.as_ref().unwrap_or(&Default::default()), arena);
        Self(Pointer(arena.put(&value)))
    }
}

impl<T: Element + Export> Export for Array<T> {
    type Native = Vec<T::Native>;

    fn export(natives: &Self::Native, arena: &mut Arena) -> Self {
        arena.array(natives)
    }
}
