//! The vocabulary that Hindbrain's services share.
//!
//! Everything is in metres, seconds and radians, right-handed, with Y up.

/// An enum whose numbers are the protocol's.
macro_rules! coded_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$meta:meta])* $variant:ident = $code:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$meta])* $variant = $code,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// As traces and files spell it, such as `heard_shot`.
            pub fn name(self) -> String {
                $crate::snake_case(match self { $(Self::$variant => stringify!($variant),)* })
            }

            pub fn from_code(code: i32) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

mod ability;
mod brief;
mod command;
mod event;
mod footprint;
mod game_query;
mod handle;
mod insight;
mod intent;
mod lane;
mod level;
pub mod limits;
mod mover;
mod order;
mod overlay;
mod percept;
mod profile;
mod query;
mod random;
mod reason;
mod route;
mod rules;
mod shape;
mod sight;
mod slice;
mod snapshot;
mod squad;
mod tactical;
mod tick;
mod tuning;
mod view;
mod weapon;

pub use ability::*;
pub use brief::*;
pub use command::*;
pub use event::*;
pub use footprint::{Footprint, prefetch};
pub use game_query::*;
pub use handle::*;
pub use insight::*;
pub use intent::*;
pub use lane::*;
pub use level::*;
pub use mover::*;
pub use order::*;
pub use overlay::*;
pub use percept::*;
pub use profile::*;
pub use query::*;
pub use random::*;
pub use reason::*;
pub use route::*;
pub use rules::*;
pub use shape::*;
pub use sight::*;
pub use slice::*;
pub use snapshot::*;
pub use squad::*;
pub use tactical::*;
pub use tick::*;
pub use tuning::*;
pub use view::*;
pub use weapon::*;

pub type EntityId = u64;
pub type KindId = u32;
pub type WeaponId = u32;
pub type LinkId = u32;
/// Game time in seconds.
pub type Time = f64;

fn snake_case(camel_case: &str) -> String {
    let mut name = String::new();
    for letter in camel_case.chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
