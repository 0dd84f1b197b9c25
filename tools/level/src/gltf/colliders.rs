//! Collision shapes: Godot's `OMI_physics_shape`, and `KHR_implicit_shapes`.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{DVec3, Vec3};
use gltf::json::{Node, Value};
use parry3d::transformation::try_convex_hull;

use super::document::{Document, item};
use crate::error::{Fault, fault, quoted};

/// Of a round shape.
const SIDES: u8 = 16;
const RINGS: u8 = 3;
/// A plane that gives no size is taken to be this wide, in the file's units.
const PLANE_WIDTH: f32 = 200.0;

pub(super) type Triangles = (Vec<DVec3>, Vec<[u32; 3]>);

/// What a node's collider is made of.
pub(super) enum Collider {
    Shape(Triangles),
    Mesh { index: usize, is_convex: bool },
}

/// What a node's physics body does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Body {
    Fixed,
    /// It moves by itself or stops nothing, so it is no part of the level.
    Loose,
}

fn extension<'a>(node: &'a Node, name: &str) -> &'a Value {
    node.extensions.as_ref().and_then(|all| all.others.get(name)).unwrap_or(&Value::Null)
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64().map(|index| index as usize)
}

pub(super) fn body_of(node: &Node) -> Option<Body> {
    let (omi, khr) =
        (extension(node, "OMI_physics_body"), extension(node, "KHR_physics_rigid_bodies"));
    // Godot before 4.3 gives the type on the body itself.
    let is_fixed = match (omi["motion"]["type"].as_str().or(omi["type"].as_str()), &khr["motion"]) {
        (Some(kind), _) => matches!(kind, "static" | "kinematic" | "animatable"),
        (None, motion @ Value::Object(_)) => motion["isKinematic"] == true,
        (None, _) => return None,
    };
    Some(if is_fixed { Body::Fixed } else { Body::Loose })
}

pub(super) fn has_collider(node: &Node) -> bool {
    extension(node, "OMI_physics_body")["collider"].is_object()
        || extension(node, "KHR_physics_rigid_bodies")["collider"].is_object()
        || extension(node, "OMI_physics_shape").is_object()
}

pub(super) fn names_geometry(node: &Node) -> bool {
    extension(node, "KHR_physics_rigid_bodies")["collider"]["geometry"].is_object()
}

impl Collider {
    pub fn of(node: &Node, document: &Document) -> Result<Option<Self>, Fault> {
        let shape = |list: &str, at: usize| {
            let shapes = document.extensions[list]["shapes"].as_array();
            item(shapes.map_or(&[][..], Vec::as_slice), at, "collision shape")
        };
        let omi = index(&extension(node, "OMI_physics_body")["collider"]["shape"]);
        if let Some(at) = omi.or(index(&extension(node, "OMI_physics_shape")["shape"])) {
            return Self::shape(shape("OMI_physics_shape", at)?, [0.5, 2.0]).map(Some);
        }
        let geometry = &extension(node, "KHR_physics_rigid_bodies")["collider"]["geometry"];
        if let Some(at) = index(&geometry["shape"]) {
            return Self::shape(shape("KHR_implicit_shapes", at)?, [0.25, 0.5]).map(Some);
        }
        let holder =
            index(&geometry["node"]).map(|at| item(&document.nodes, at, "node")).transpose()?;
        let mesh = index(&geometry["mesh"]).or(holder.and_then(|node| Some(node.mesh?.value())));
        Ok(mesh.map(|index| Self::Mesh { index, is_convex: geometry["convexHull"] == true }))
    }

    /// The two extensions differ in a round shape's usual radius and height.
    fn shape(shape: &Value, [usual_radius, usual_height]: [f32; 2]) -> Result<Self, Fault> {
        let kind = shape["type"].as_str().unwrap_or_default();
        let fields = &shape[kind];
        let number = |value: &Value| value.as_f64().map(|it| it as f32);
        let radius = |name: &str| {
            number(&fields[name]).or(number(&fields["radius"])).unwrap_or(usual_radius)
        };
        let (top, bottom) = (radius("radiusTop"), radius("radiusBottom"));
        let half = number(&fields["height"]).unwrap_or(usual_height) / 2.0;
        let points: Vec<_> = match kind {
            "box" => {
                let size =
                    Vec3::from([0, 1, 2].map(|axis| number(&fields["size"][axis]).unwrap_or(1.0)));
                let corner =
                    |bits: u8| Vec3::from([1, 2, 4].map(|bit| f32::from(bits & bit > 0) - 0.5));
                (0..8).map(|bits| corner(bits) * size).collect()
            }
            "sphere" => capsule(0.0, [number(&fields["radius"]).unwrap_or(0.5); 2]).collect(),
            // With one radius, a capsule's height takes in its ends.
            "capsule" if fields["radius"].is_number() => {
                capsule((half - top).max(0.0), [top; 2]).collect()
            }
            "capsule" => capsule(half, [top, bottom]).collect(),
            "cylinder" => ring(half, top).chain(ring(-half, bottom)).collect(),
            "plane" => {
                let [x, z] = ["sizeX", "sizeZ"]
                    .map(|it| f64::from(number(&fields[it]).unwrap_or(PLANE_WIDTH)) / 2.0);
                let corners =
                    [(-x, -z), (-x, z), (x, z), (x, -z)].map(|(x, z)| DVec3::new(x, 0.0, z));
                return Ok(Self::Shape((corners.into(), vec![[0, 1, 2], [0, 2, 3]])));
            }
            "convex" | "hull" | "trimesh" => {
                let index = index(&fields["mesh"])
                    .ok_or_else(|| fault!("a {kind} collider has no mesh; export it again"))?;
                return Ok(Self::Mesh { index, is_convex: kind != "trimesh" });
            }
            _ => {
                return Err(fault!(
                    "a collider's type is {}; use a box, sphere, capsule, cylinder, plane or mesh",
                    quoted(kind)
                ));
            }
        };
        hull(points)
            .map(Self::Shape)
            .ok_or_else(|| fault!("a {kind} collider has no size; correct it and export again"))
    }
}

fn ring(height: f32, radius: f32) -> impl Iterator<Item = Vec3> {
    (0..SIDES).map(move |side| {
        let (sin, cos) = libm::sincosf(TAU * f32::from(side) / f32::from(SIDES));
        Vec3::new(cos * radius, height, sin * radius)
    })
}

fn capsule(half: f32, [top, bottom]: [f32; 2]) -> impl Iterator<Item = Vec3> {
    let rings = (0..RINGS).flat_map(move |step| {
        let (sin, cos) = libm::sincosf(FRAC_PI_2 * f32::from(step) / f32::from(RINGS));
        ring(half + sin * top, cos * top).chain(ring(-half - sin * bottom, cos * bottom))
    });
    rings.chain([Vec3::Y * (half + top), Vec3::NEG_Y * (half + bottom)])
}

pub(super) fn hull(points: Vec<Vec3>) -> Option<Triangles> {
    points.iter().all(|point| point.abs().max_element() < 1e9 && point.is_finite()).then_some(())?;
    let (corners, triangles) = try_convex_hull(&points).ok()?;
    Some((corners.into_iter().map(|corner| corner.as_dvec3()).collect(), triangles))
}
