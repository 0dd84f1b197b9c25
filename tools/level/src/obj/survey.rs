//! What `tobj` does not check: the limits, finite numbers, and which line is at fault.

use super::statements::{Statement, statements};
use crate::error::{Fault, fault, quoted};
use crate::limits::{self, MAX_FACE_CORNERS, MAX_TRIANGLES};
use crate::{Bounds, ReadOptions, hint, text};

/// Below this many triangles, reading is quick enough that an oversized level is refused
/// afterwards, when its surfaces can give a better hint and loose vertices no longer count.
const QUICK_TRIANGLES: usize = 250_000;
/// The most that the squares of all faces' corner counts may add up to, which bounds the time
/// spent on triangulating. The limit's worth of quads comes to a twelfth of it.
const MOST_CUTTING: usize = 400_000_000;
const MOST_VERTICES: usize = 3 * MAX_TRIANGLES;

/// Looks the file over without keeping any of it.
pub(super) fn check(text: &str, options: &ReadOptions) -> Result<(), Fault> {
    let mut tally = Tally::default();
    for statement in statements(text) {
        match statement.keyword() {
            "v" => tally.vertex(&statement, options),
            "f" => tally.face(&statement),
            keyword => misspelt(keyword).map_or(Ok(()), Err),
        }
        .map_err(|fault| fault.on_line(statement.line))?;
        tally.check(options)?;
    }
    if tally.triangles == 0 {
        return Err(fault!(
            "it has no faces (\"f\" lines); export the level as polygons, in OBJ text saved as UTF-8"
        ));
    }
    Ok(())
}

/// Unknown statements are skipped, but a skipped vertex would shift every later face.
fn misspelt(keyword: &str) -> Option<Fault> {
    if matches!(keyword, "V" | "F") {
        return Some(fault!("{} must be in lower case", quoted(keyword)));
    }
    let fault = text::look_alike(keyword)?;
    let seen: String = keyword.chars().filter(char::is_ascii_graphic).collect();
    matches!(seen.as_str(), "v" | "f" | "o" | "g" | "usemtl").then_some(fault)
}

#[derive(Default)]
struct Tally {
    vertices: usize,
    triangles: usize,
    cutting: usize,
    bounds: Option<Bounds>,
}

impl Tally {
    fn vertex(&mut self, vertex: &Statement, options: &ReadOptions) -> Result<(), Fault> {
        let point = Bounds::at(options.to_metres(text::point(&mut vertex.arguments())?));
        self.bounds = Some(self.bounds.map_or(point, |bounds| bounds.union(point)));
        self.vertices += 1;
        Ok(())
    }

    fn face(&mut self, face: &Statement) -> Result<(), Fault> {
        let corners = face.arguments().take(MAX_FACE_CORNERS + 1).count();
        if corners < 3 {
            return Err(fault!("a face has fewer than three corners; remove it, or export again"));
        }
        if corners > MAX_FACE_CORNERS {
            return Err(fault!(
                "a face has more than the limit of {MAX_FACE_CORNERS} corners; triangulate on export"
            ));
        }
        self.triangles += corners - 2;
        self.cutting += corners * corners;
        Ok(())
    }

    fn check(&self, options: &ReadOptions) -> Result<(), Fault> {
        limits::check_triangles(self.triangles)?;
        if self.vertices > MOST_VERTICES {
            return Err(fault!(
                "it has more than the limit of {MOST_VERTICES} vertices; export the collision \
                 geometry rather than the art"
            ));
        }
        if self.cutting > MOST_CUTTING {
            return Err(fault!(
                "it is past the limit on faces with very many corners; triangulate on export"
            ));
        }
        match self.bounds {
            Some(bounds) if self.triangles > QUICK_TRIANGLES => limits::check_extent(bounds)
                .map_err(|fault| hint::added_to(fault, hint::from_size(bounds, options))),
            _ => Ok(()),
        }
    }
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
        let fault = text::look_alike(corner).unwrap_or_else(|| {
            fault!(
                "a face names vertex {}, but {vertices} come before it, counting from 1; export again",
                quoted(corner)
            )
        });
        Some(fault.on_line(statement.line))
    })
}
