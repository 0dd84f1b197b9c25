//! The model's values on the hops between services.
//!
//! What changes each tick travels as protobuf. What changes seldom travels as MessagePack with
//! named fields. All of a fleet runs one version.

mod brain;
mod geometry;
mod overlay;

use bytes::Bytes;
use glam::Vec3;
use hindbrain_model::{self as model, Parts};
use hindbrain_proto::cluster::v1 as pb;
use serde::{Serialize, de::DeserializeOwned};
use smallvec::SmallVec;

pub use brain::{
    read_decisions, read_percepts, read_snapshots, write_decisions, write_percepts, write_snapshots,
};
pub use geometry::{
    read_answers, read_questions, read_sight, read_sight_answers, write_answers, write_questions,
    write_sight, write_sight_answers,
};
pub use overlay::OverlayStream;

use crate::invalid::{Checked, at_most, finite, invalid, time};

pub fn write_named(value: &impl Serialize) -> Bytes {
    rmp_serde::to_vec_named(value).expect("the model's values all serialise").into()
}

pub fn read_named<T: DeserializeOwned>(bytes: &[u8]) -> Checked<T> {
    rmp_serde::from_slice(bytes)
        .map_err(|error| invalid!("a message from another service is corrupt: {error}"))
}

/// Baking trusts these numbers, so they are checked as a game's would be.
pub fn read_walkers(bytes: &[u8]) -> Checked<Vec<(model::KindId, model::Walker)>> {
    let walkers: Vec<(_, model::Walker)> = read_named(bytes)?;
    at_most("kinds of body", walkers.len(), model::limits::BODIES)?;
    walkers.iter().try_for_each(|(_, walker)| crate::kinds::check_walker(walker))?;
    Ok(walkers)
}

/// A model value whose form on the wire is `Wire`.
trait Mirror<Wire>: Sized {
    fn write(&self) -> Wire;
    fn read(wire: &Wire) -> Checked<Self>;
}

/// Structs whose fields have the same names on both sides. Leaving one out does not compile.
macro_rules! mirror_structs {
    ($($name:ident { $($field:ident),* $(,)? })*) => {$(
        impl Mirror<pb::$name> for model::$name {
            #[inline]
            fn write(&self) -> pb::$name {
                pb::$name { $($field: self.$field.write()),* }
            }

            #[inline]
            fn read(wire: &pb::$name) -> Checked<Self> {
                Ok(Self { $($field: Mirror::read(&wire.$field)?),* })
            }
        }
        $crate::cluster::mirror_required!(model::$name, pb::$name);
    )*};
}

/// A message field is optional on the wire even where the model's is not.
macro_rules! mirror_required {
    ($model:ty, $wire:ty) => {
        impl Mirror<Option<$wire>> for $model {
            #[inline]
            fn write(&self) -> Option<$wire> {
                Some(Mirror::<$wire>::write(self))
            }

            #[inline]
            fn read(wire: &Option<$wire>) -> Checked<Self> {
                wire.as_ref().map_or_else(|| Ok(Self::default()), Mirror::<$wire>::read)
            }
        }
    };
}
use {mirror_required, mirror_structs};

macro_rules! mirror_plain {
    ($($kind:ty),*) => {$(
        impl Mirror<$kind> for $kind {
            #[inline]
            fn write(&self) -> Self {
                self.to_owned()
            }

            #[inline]
            fn read(wire: &Self) -> Checked<Self> {
                Ok(wire.to_owned())
            }
        }
    )*};
}
mirror_plain!(bool, u32, u64, String, Bytes);

impl Mirror<String> for std::borrow::Cow<'static, str> {
    #[inline]
    fn write(&self) -> String {
        String::from(&**self)
    }

    #[inline]
    fn read(wire: &String) -> Checked<Self> {
        Ok(wire.clone().into())
    }
}

/// An unknown code becomes the default.
macro_rules! mirror_codes {
    ($($name:ident),*) => {$(
        impl Mirror<i32> for model::$name {
            #[inline]
            fn write(&self) -> i32 {
                *self as i32
            }

            #[inline]
            fn read(wire: &i32) -> Checked<Self> {
                Ok(Self::from_code(*wire).unwrap_or_default())
            }
        }
    )*};
}
mirror_codes!(
    Stance,
    LinkKind,
    NoticeKind,
    OrderStatus,
    Reason,
    Relation,
    RouteOutcome,
    Sense,
    Sort,
    SoundClass,
    State
);

impl Mirror<f32> for f32 {
    #[inline]
    fn write(&self) -> f32 {
        *self
    }

    #[inline]
    fn read(wire: &f32) -> Checked<Self> {
        finite("a number", *wire)
    }
}

impl Mirror<f64> for f64 {
    fn write(&self) -> f64 {
        *self
    }

    fn read(wire: &f64) -> Checked<Self> {
        time(*wire)
    }
}

impl Mirror<u32> for Parts {
    fn write(&self) -> u32 {
        self.0.into()
    }

    fn read(wire: &u32) -> Checked<Self> {
        Ok(Self(*wire as u8))
    }
}

impl Mirror<pb::Point> for Vec3 {
    #[inline]
    fn write(&self) -> pb::Point {
        pb::Point { x: self.x, y: self.y, z: self.z }
    }

    #[inline]
    fn read(wire: &pb::Point) -> Checked<Self> {
        Ok(Self::new(f32::read(&wire.x)?, f32::read(&wire.y)?, f32::read(&wire.z)?))
    }
}
mirror_required!(Vec3, pb::Point);

impl<Wire, T: Mirror<Wire>> Mirror<Option<Wire>> for Option<T> {
    #[inline]
    fn write(&self) -> Option<Wire> {
        self.as_ref().map(T::write)
    }

    #[inline]
    fn read(wire: &Option<Wire>) -> Checked<Self> {
        wire.as_ref().map(T::read).transpose()
    }
}

impl<Wire, T: Mirror<Wire>> Mirror<Wire> for Box<T> {
    fn write(&self) -> Wire {
        T::write(self)
    }

    fn read(wire: &Wire) -> Checked<Self> {
        T::read(wire).map(Box::new)
    }
}

impl<Wire, T: Mirror<Wire>> Mirror<Vec<Wire>> for Vec<T> {
    #[inline]
    fn write(&self) -> Vec<Wire> {
        self.iter().map(T::write).collect()
    }

    #[inline]
    fn read(wire: &Vec<Wire>) -> Checked<Self> {
        // Collecting results would lose the length, and grow by steps.
        let mut values = Vec::with_capacity(wire.len());
        for value in wire {
            values.push(T::read(value)?);
        }
        Ok(values)
    }
}

impl<Wire, A: smallvec::Array<Item: Mirror<Wire>>> Mirror<Vec<Wire>> for SmallVec<A> {
    fn write(&self) -> Vec<Wire> {
        self.iter().map(Mirror::write).collect()
    }

    fn read(wire: &Vec<Wire>) -> Checked<Self> {
        wire.iter().map(Mirror::read).collect()
    }
}

/// Values that are seldom there travel as MessagePack, and as nothing when they are not.
macro_rules! mirror_packed {
    ($($kind:ty),*) => {$(
        impl Mirror<Bytes> for $kind {
            fn write(&self) -> Bytes {
                if *self == Self::default() { Bytes::new() } else { write_named(self) }
            }

            fn read(wire: &Bytes) -> Checked<Self> {
                if wire.is_empty() { Ok(Self::default()) } else { read_named(wire) }
            }
        }
    )*};
}
mirror_packed!(
    model::GiveWay,
    model::Brief,
    model::Report,
    Option<model::AbilityUse>,
    model::TacticalQuestions,
    model::TacticalAnswers,
    Vec<model::Threat>,
    Vec<model::Bulletin>,
    Option<Box<model::Bulletin>>,
    model::Passing,
    Vec<model::Trail>,
    Vec<model::Stretch>,
    Vec<model::Closure>,
    Option<std::sync::Arc<model::Way>>
);

mirror_structs! {
    Aabb { min, max }
}
