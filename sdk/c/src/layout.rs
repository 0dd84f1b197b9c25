//! How long each struct is in the game's copy of the header, which may be older than this library.

use std::{mem::MaybeUninit, ptr};

use crate::{
    guard::Invalid,
    import::{Import, checked_count},
    members::{Array, Text},
    messages::STRUCTS,
};

/// The most padding that can follow a struct's last member.
const MAX_PADDING: usize = 7;

/// One of this library's own structs: its name in C, and where each member ends.
pub type Known = (&'static str, &'static [usize]);

/// The header's `hb_layout`.
#[repr(C)]
pub struct Layout(Array<NamedExtent>);

#[repr(C)]
struct NamedExtent(Text, Extent);

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Extent {
    pub size: usize,
    /// Where the last member ends. A later member may lie in what is padding to the game.
    used: usize,
}

/// The game's extent for each of [`STRUCTS`]. One that it has never heard of is empty.
#[derive(Clone, Copy)]
pub struct Extents(pub [Extent; STRUCTS.len()]);

/// Something that is pointed to.
pub trait Element: Copy {
    fn extent(_: &Extents) -> Extent {
        Extent { size: size_of::<Self>(), used: size_of::<Self>() }
    }
}

impl Extents {
    pub unsafe fn of(layout: *const Layout) -> Result<Self, Invalid> {
        let mut extents = Self([Extent::default(); STRUCTS.len()]);
        let Layout(listed) = unsafe { layout.as_ref() }.ok_or_else(|| Invalid::null("layout"))?;
        for index in 0..checked_count(listed).map_err(|invalid| invalid.within("layout"))? {
            let NamedExtent(name, extent) = unsafe { listed.first.add(index).read() };
            let name = unsafe { name.import_as("layout", &extents) }?;
            let known = STRUCTS.iter().position(|&(known, ends)| {
                known == name && (extent.used == 0 || ends.contains(&extent.used))
            });
            match (known, extent.size.checked_sub(extent.used)) {
                (Some(index), Some(..=MAX_PADDING)) => extents.0[index] = extent,
                _ => {
                    return Err(Invalid::new(format!(
                        "has a {name} that this library does not: the header is newer, or its structs were packed"
                    ))
                    .within("layout"));
                }
            }
        }
        Ok(extents)
    }

    pub fn nth<T: Element>(&self, first: *const T, index: usize) -> *const T {
        first.wrapping_byte_add(index * T::extent(self).size)
    }

    /// Members that the game does not have are zero, which is their default.
    pub unsafe fn read<T: Element>(&self, from: *const T) -> T {
        let mut value = MaybeUninit::<T>::zeroed();
        unsafe {
            let to = value.as_mut_ptr().cast::<u8>();
            ptr::copy_nonoverlapping(from.cast(), to, T::extent(self).used);
            value.assume_init()
        }
    }

    /// Null stands for every default.
    pub unsafe fn read_or_zero<T: Element>(&self, from: *const T) -> T {
        unsafe { if from.is_null() { std::mem::zeroed() } else { self.read(from) } }
    }

    /// Members that the game does not have are left out.
    pub unsafe fn write<T: Element>(&self, value: &T, to: *mut T) {
        let from = ptr::from_ref(value).cast::<u8>();
        unsafe { ptr::copy_nonoverlapping(from, to.cast(), T::extent(self).used) }
    }

    /// Zeroes a struct that the game has passed to be filled in.
    pub unsafe fn clear<T: Element>(&self, at: *mut T, name: &str) -> Result<(), Invalid> {
        if at.is_null() {
            return Err(Invalid::null(name));
        }
        unsafe { at.cast::<u8>().write_bytes(0, T::extent(self).used) };
        Ok(())
    }
}
