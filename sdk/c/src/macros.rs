//! What `messages.rs` is written in.

/// Declares the structs that can grow, and lists them in `STRUCTS`.
macro_rules! structs {
    ($($index:literal $c_name:literal $name:ident { $($member:ident: $type:ty,)* })*) => {
        $(
            #[derive(Clone, Copy)]
            #[repr(C)]
            pub struct $name { $(pub $member: $type,)* }

            impl $crate::layout::Element for $name {
                fn extent(extents: &$crate::layout::Extents) -> $crate::layout::Extent {
                    extents.0[$index]
                }
            }
        )*

        pub const STRUCTS: &[$crate::layout::Known] = &[$(
            ($c_name, &[$(std::mem::offset_of!($name, $member) + size_of::<$type>()),*]),
        )*];
    };
}

/// Turns a struct into the protocol's message of the same name.
macro_rules! import {
    (
        $name:ident { $($member:ident),* }
        $($oneof:ident: $module:ident::$cases:ident { $($choice:ident => $case:ident),* })*
    ) => {
        impl $crate::import::Import for $name {
            type Native = pb::$name;

            #[allow(unused, reason = "some messages are empty")]
            unsafe fn import(
                &self,
                extents: &$crate::layout::Extents,
            ) -> Result<pb::$name, $crate::guard::Invalid> {
                use $crate::import::only_one;
                Ok(pb::$name {
                    $($member: unsafe { self.$member.import_as(stringify!($member), extents) }?,)*
                    $($oneof: only_one(stringify!($oneof), [$(
                        unsafe { self.$choice.import_as(stringify!($choice), extents) }?
                            .map(pb::$module::$cases::$case),
                    )*])?,)*
                })
            }
        }
    };
}

/// Turns a message of the protocol into the struct of the same name.
macro_rules! export {
    ($name:ident { $($member:ident),* }) => {
        impl $crate::export::Export for $name {
            type Native = pb::$name;

            fn export(message: &pb::$name, arena: &mut $crate::arena::Arena) -> Self {
                Self { $($member: $crate::export::Export::export(&message.$member, arena),)* }
            }
        }
    };
}

pub(crate) use {export, import, structs};
