//! Detour, through `glue/detour.cpp`.
#![allow(unsafe_code, reason = "calls C++")]

use std::{
    ffi::{c_int, c_void},
    ptr::NonNull,
};

use anyhow::{Context, Result, ensure};
use glam::Vec3;

use crate::tile::{Polygon, Tile, area_costs};

/// How far it looks for the ground under a point. The points are on the mesh, and a small box is
/// fastest. The height allows for the relief of uneven polygons, which it is not given.
const REACH: Vec3 = Vec3::new(0.1, 1.0, 0.1);
const MAX_CORNERS: usize = 1024;

#[repr(C)]
struct RawTile {
    vertices: *const Vec3,
    polygons: *const Polygon,
    polygon_areas: *const u8,
    links: *const [Vec3; 2],
    link_areas: *const u8,
    area_costs: *const f32,
    vertex_count: c_int,
    polygon_count: c_int,
    link_count: c_int,
    reach: Vec3,
}

unsafe extern "C" {
    fn detour_open(tile: &RawTile) -> *mut c_void;
    fn detour_close(detour: *mut c_void);
    fn detour_path(
        detour: *mut c_void,
        from: &Vec3,
        to: &Vec3,
        corners: *mut Vec3,
        room: c_int,
    ) -> c_int;
}

pub struct Detour {
    raw: NonNull<c_void>,
    corners: Vec<Vec3>,
}

impl Detour {
    pub fn new(tile: &Tile) -> Result<Self> {
        ensure!(!tile.vertices.is_empty(), "the navmesh is empty");
        let area_costs = area_costs();
        let raw = RawTile {
            vertices: tile.vertices.as_ptr(),
            polygons: tile.polygons.as_ptr(),
            polygon_areas: tile.polygon_areas.as_ptr(),
            links: tile.links.as_ptr(),
            link_areas: tile.link_areas.as_ptr(),
            area_costs: area_costs.as_ptr(),
            vertex_count: tile.vertices.len().try_into()?,
            polygon_count: tile.polygons.len().try_into()?,
            link_count: tile.links.len().try_into()?,
            reach: REACH,
        };
        // SAFETY: a tile's indices are in range and it has an area for everything. All is copied.
        let raw =
            NonNull::new(unsafe { detour_open(&raw) }).context("Detour refuses the navmesh")?;
        Ok(Self { raw, corners: vec![Vec3::ZERO; MAX_CORNERS] })
    }

    /// The corners of the path, or none if it falls short.
    pub fn path(&mut self, from: Vec3, to: Vec3) -> &[Vec3] {
        let corners = self.corners.as_mut_ptr();
        // SAFETY: it is open, and there is room for that many corners.
        let count =
            unsafe { detour_path(self.raw.as_ptr(), &from, &to, corners, MAX_CORNERS as _) };
        &self.corners[..count as usize]
    }
}

impl Drop for Detour {
    fn drop(&mut self) {
        // SAFETY: it is open, and is not used again.
        unsafe { detour_close(self.raw.as_ptr()) }
    }
}
