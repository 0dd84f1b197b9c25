//! Embree, through `glue/embree.cpp`.
#![allow(unsafe_code, reason = "calls C++")]

use std::{ffi::c_void, ptr::NonNull};

use anyhow::{Context, Result};
use glam::Vec3;
use hindbrain_model::{Outline, Parts};

/// Up to eight segments from one eye.
#[repr(C)]
pub struct Bundle {
    eye: Vec3,
    along: [[f32; 8]; 3],
    wanted: u8,
}

impl Bundle {
    pub fn new(eye: Vec3, outline: &Outline, parts: Parts) -> Self {
        Self { eye, along: [outline.x, outline.y, outline.z], wanted: parts.0 }
    }
}

unsafe extern "C" {
    fn embree_open(corners: *const [Vec3; 3], triangles: usize, robust: bool) -> *mut c_void;
    fn embree_close(scene: *mut c_void);
    fn embree_rays(scene: *mut c_void, bundles: *const Bundle, count: usize, clear: *mut u8);
    fn embree_packets(scene: *mut c_void, bundles: *const Bundle, count: usize, clear: *mut u8);
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Fast,
    Robust,
}

pub struct Embree(NonNull<c_void>);

impl Embree {
    pub fn new(triangles: &[[Vec3; 3]], mode: Mode) -> Result<Self> {
        // SAFETY: it copies that many triangles, and keeps no pointer.
        let scene =
            unsafe { embree_open(triangles.as_ptr(), triangles.len(), mode == Mode::Robust) };
        NonNull::new(scene).map(Self).context("Embree cannot load the level")
    }

    /// Sets a bit for each clear ray, by `rtcOccluded1`.
    pub fn cast_rays(&self, bundles: &[Bundle], clear: &mut Vec<u8>) {
        clear.resize(bundles.len(), 0);
        // SAFETY: the scene is open, and there is a byte for each bundle.
        unsafe { embree_rays(self.0.as_ptr(), bundles.as_ptr(), bundles.len(), clear.as_mut_ptr()) }
    }

    /// The same by `rtcOccluded8`.
    pub fn cast_packets(&self, bundles: &[Bundle], clear: &mut Vec<u8>) {
        clear.resize(bundles.len(), 0);
        // SAFETY: as above.
        unsafe {
            embree_packets(self.0.as_ptr(), bundles.as_ptr(), bundles.len(), clear.as_mut_ptr())
        }
    }
}

impl Drop for Embree {
    fn drop(&mut self) {
        // SAFETY: the scene is open, and is not used again.
        unsafe { embree_close(self.0.as_ptr()) }
    }
}
