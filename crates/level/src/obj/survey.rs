//! What `tobj` does not check: the limits, finite numbers, and which line is at fault.

use super::statements::{Statement, statements};
use crate::error::{Fault, fault, quoted};
use crate::limits::{self, MAX_FACE_CORNERS, MAX_TRIANGLES};
use crate::{Bounds, ReadOptions, hint, text};

/// Below this many triangles, reading is quick enough that an oversized level is refused
/// afterwards, when its surfaces can give a better hint and loose vertices no longer count.
const QUICK_TRIANGLES: usize = 250_000;

/// Looks the file over without keeping any of it.
pub(super) fn check(text: &str, options: &ReadOptions) -> Result<(), Fault> {
    let (mut vertices, mut triangles) = (0, 0);
    for statement in statements(text) {
        match statement.keyword() {
            "v" => vertices += 1,
            "f" => {
                triangles += triangles_in(&statement).map_err(|why| why.on_line(statement.line))?;
            }
            _ => continue,
        }
        limits::check_triangles(triangles)?;
        if vertices > 3 * MAX_TRIANGLES {
            return Err(fault!(
                "it has more than the limit of {} vertices; export the collision geometry rather \
                 than the art",
                3 * MAX_TRIANGLES
            ));
        }
    }
    if triangles == 0 {
        return Err(fault!(
            "it has no faces (\"f\" lines); export the level as polygons, in OBJ text saved as UTF-8"
        ));
    }
    match vertex_bounds(text, options)? {
        Some(bounds) if triangles > QUICK_TRIANGLES => limits::check_extent(bounds)
            .map_err(|fault| hint::added_to(fault, hint::from_size(bounds, options))),
        _ => Ok(()),
    }
}

fn triangles_in(face: &Statement) -> Result<usize, Fault> {
    match face.arguments().take(MAX_FACE_CORNERS + 1).count() {
        corners if corners > MAX_FACE_CORNERS => Err(fault!(
            "a face has more than the limit of {MAX_FACE_CORNERS} corners; triangulate on export"
        )),
        corners @ 3.. => Ok(corners - 2),
        _ => Err(fault!("a face has fewer than three corners; remove it, or export again")),
    }
}

fn vertex_bounds(text: &str, options: &ReadOptions) -> Result<Option<Bounds>, Fault> {
    let mut bounds = None::<Bounds>;
    for vertex in statements(text).filter(|statement| statement.keyword() == "v") {
        let point = text::point(&mut vertex.arguments()).map_err(|why| why.on_line(vertex.line))?;
        let point = Bounds::at(options.to_metres(point));
        bounds = Some(bounds.map_or(point, |bounds| bounds.union(point)));
    }
    Ok(bounds)
}

/// The first corner that names no earlier vertex.
pub(super) fn bad_corner(text: &str) -> Option<Fault> {
    let mut vertices = 0;
    statements(text).find_map(|statement| {
        vertices += usize::from(statement.keyword() == "v");
        if statement.keyword() != "f" {
            return None;
        }
        let exists = |number: isize| (1..=vertices).contains(&number.unsigned_abs());
        let corner = statement.corners().find(|corner| !corner.parse().is_ok_and(exists))?;
        let fault = fault!(
            "a face names vertex {}, but {vertices} come before it, counting from 1; export again",
            quoted(corner)
        );
        Some(fault.on_line(statement.line))
    })
}
