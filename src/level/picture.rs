//! A plan of the walkable ground, islands and links, seen from above.

use std::{fs::File, io::Read};

use anyhow::{Context, Result};
use glam::{Vec2, Vec3, Vec3Swizzles};
use hindbrain_model::{Aabb, KeyedRandom, LinkKind};
use hindbrain_spatial::{Fate, NavMesh};
use tiny_skia::{Color, FillRule, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

use super::Survey;

const LONGEST_SIDE: f32 = 1500.0;
const MIN_WIDTH: f32 = 900.0;
const MARGIN: f32 = 30.0;
const KEY_HEIGHT: f32 = 110.0;

type Rgb = [u8; 3];
const BACKGROUND: Rgb = [18, 20, 26];
const TEXT: Rgb = [225, 228, 235];
const CUT_OFF: Rgb = [150, 70, 70];
const HAZARD: Rgb = [90, 40, 10];
const DOOR: Rgb = [200, 160, 110];
const ISLANDS: [Rgb; 6] = [
    [70, 130, 180],
    [70, 160, 140],
    [120, 115, 190],
    [110, 155, 90],
    [85, 160, 185],
    [140, 140, 160],
];
const LINKS: [(LinkKind, &str, Rgb); 6] = [
    (LinkKind::Drop, "drop", [255, 170, 60]),
    (LinkKind::Jump, "jump", [255, 240, 110]),
    (LinkKind::JumpPad, "pad", [110, 255, 140]),
    (LinkKind::Teleporter, "teleporter", [255, 110, 255]),
    (LinkKind::Lift, "lift", [110, 235, 255]),
    (LinkKind::Ladder, "ladder", [255, 255, 255]),
];
const SPAWN: Rgb = [255, 255, 255];
const BAD_SPAWN: Rgb = [255, 60, 60];

struct Canvas {
    pixels: Pixmap,
    bounds: Aabb,
    pixels_per_metre: f32,
}

pub(super) fn draw(survey: &Survey) -> Result<Pixmap> {
    let (level, mesh) = (&survey.level, &survey.baked.mesh);
    let polygons = mesh.polygons();
    let bounds = Aabb::of(polygons.flat_map(|polygon| mesh.corners_of(polygon)));
    let pixels_per_metre = LONGEST_SIDE / bounds.size().xz().max_element().max(1.0);
    let size = bounds.size().xz() * pixels_per_metre + 2.0 * MARGIN;
    let pixels = Pixmap::new(size.x.max(MIN_WIDTH) as u32, (size.y + KEY_HEIGHT) as u32)
        .context("the picture is too large")?;
    let mut canvas = Canvas { pixels, bounds, pixels_per_metre };
    canvas.pixels.fill(color(BACKGROUND, 1.0));

    for hazard in level.areas.iter().filter(|area| area.hazard).map(|area| area.bounds) {
        let (min, max) =
            (canvas.place(bounds.nearest(hazard.min)), canvas.place(bounds.nearest(hazard.max)));
        canvas.fill(
            Rect::from_ltrb(min.x, min.y, max.x, max.y).map(PathBuilder::from_rect),
            color(HAZARD, 0.5),
        );
    }
    canvas.draw_ground(mesh, survey.main_region);
    for passage in mesh.links().map(|link| &link.passage) {
        let rgb =
            LINKS.iter().find(|&&(kind, ..)| kind == passage.kind).map_or(TEXT, |&(.., rgb)| rgb);
        canvas.arrow(canvas.place(passage.takeoff), canvas.place(passage.to), rgb);
    }
    for door in level.doors.iter().map(|door| door.bounds) {
        let [min, max] = [door.min, door.max].map(|corner| canvas.place(corner));
        let outline = Rect::from_ltrb(min.x, min.y, max.x, max.y).map(PathBuilder::from_rect);
        canvas.stroke(outline, color(DOOR, 1.0), 1.5);
    }
    for (&spawn, &fate) in level.spawns.iter().zip(&survey.baked.fates) {
        canvas.dot(canvas.place(spawn), if fate == Fate::Connected { SPAWN } else { BAD_SPAWN });
    }
    canvas.draw_key(size.y);
    Ok(canvas.pixels)
}

fn color([red, green, blue]: Rgb, opacity: f32) -> Color {
    Color::from_rgba8(red, green, blue, (255.0 * opacity) as u8)
}

fn paint(color: Color) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(color);
    paint
}

fn through(points: impl IntoIterator<Item = Vec2>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for point in points {
        if path.is_empty() {
            path.move_to(point.x, point.y)
        } else {
            path.line_to(point.x, point.y)
        }
    }
    path.finish()
}

impl Canvas {
    fn place(&self, point: Vec3) -> Vec2 {
        (point - self.bounds.min).xz() * self.pixels_per_metre + MARGIN
    }

    fn fill(&mut self, path: Option<Path>, color: Color) {
        path.inspect(|path| {
            self.pixels.fill_path(
                path,
                &paint(color),
                FillRule::Winding,
                Transform::identity(),
                None,
            )
        });
    }

    fn stroke(&mut self, path: Option<Path>, color: Color, width: f32) {
        path.inspect(|path| {
            self.pixels.stroke_path(
                path,
                &paint(color),
                &Stroke { width, ..Stroke::default() },
                Transform::identity(),
                None,
            )
        });
    }

    /// Higher ground is lighter, and lets a little of what is under it show through.
    fn draw_ground(&mut self, mesh: &NavMesh, main_region: u32) {
        let height = |polygon| Aabb::of(mesh.corners_of(polygon)).centre().y;
        let mut polygons: Vec<_> = mesh
            .polygons()
            .map(|polygon| (mesh.region_of(polygon) == main_region, height(polygon), polygon))
            .collect();
        polygons.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        for (is_main, height, polygon) in polygons {
            let hue = if is_main {
                ISLANDS[KeyedRandom::new(mesh.island_of(polygon).into()).below(ISLANDS.len())]
            } else {
                CUT_OFF
            };
            let light = 0.6 + 0.7 * (height - self.bounds.min.y) / self.bounds.size().y.max(4.0);
            let corners: Vec<_> =
                mesh.corners_of(polygon).map(|corner| self.place(corner)).collect();
            self.fill(
                through(corners.iter().copied()),
                color(hue.map(|part| (f32::from(part) * light) as u8), 0.85),
            );
            for (index, _) in
                mesh.neighbours_of(polygon).enumerate().filter(|(_, neighbour)| neighbour.is_none())
            {
                self.stroke(
                    through([corners[index], corners[(index + 1) % corners.len()]]),
                    color(TEXT, 0.55),
                    1.0,
                );
            }
        }
    }

    fn arrow(&mut self, from: Vec2, to: Vec2, rgb: Rgb) {
        let back = (from - to).normalize_or(Vec2::Y) * 7.0;
        self.stroke(through([from, to]), color(rgb, 0.75), 1.3);
        self.fill(
            through([to, to + back + back.perp() / 2.5, to + back - back.perp() / 2.5]),
            color(rgb, 1.0),
        );
    }

    fn dot(&mut self, at: Vec2, rgb: Rgb) {
        self.fill(PathBuilder::from_circle(at.x, at.y, 7.0), color(BACKGROUND, 1.0));
        self.fill(PathBuilder::from_circle(at.x, at.y, 5.0), color(rgb, 1.0));
    }

    fn swatch(&mut self, at: Vec2, rgb: Rgb) {
        self.fill(
            Rect::from_xywh(at.x - 8.0, at.y - 7.0, 16.0, 14.0).map(PathBuilder::from_rect),
            color(rgb, 1.0),
        );
    }

    /// Writes ASCII with its middle at `at.y`, and returns where the next entry may start.
    fn text(&mut self, at: Vec2, text: &str) -> Vec2 {
        let mut path = PathBuilder::new();
        for (index, letter) in text.bytes().enumerate() {
            for (row, bits) in
                font8x8::legacy::BASIC_LEGACY[usize::from(letter & 127)].into_iter().enumerate()
            {
                let lit = (0..8).filter(|column| bits >> column & 1 == 1);
                let pixel = |column: usize| {
                    Rect::from_xywh(
                        at.x.round() + (8 * index + column) as f32,
                        at.y.round() + 2.0 * row as f32 - 7.0,
                        1.0,
                        2.0,
                    )
                };
                lit.filter_map(pixel).for_each(|pixel| path.push_rect(pixel));
            }
        }
        self.fill(path.finish(), color(TEXT, 1.0));
        at + Vec2::X * (8 * text.len() + 30) as f32
    }

    fn draw_key(&mut self, top: f32) {
        let mut at = Vec2::new(MARGIN + 8.0, top + 10.0);
        for (rgb, label) in [
            (ISLANDS[0], "connected, a hue for each island"),
            (CUT_OFF, "cut off or one-way"),
            (HAZARD, "hazard"),
        ] {
            self.swatch(at, rgb);
            at = self.text(at + Vec2::X * 14.0, label);
        }
        for (rgb, label) in [(SPAWN, "spawn"), (BAD_SPAWN, "not connected")] {
            self.dot(at, rgb);
            at = self.text(at + Vec2::X * 12.0, label);
        }
        at = Vec2::new(MARGIN, top + 42.0);
        for (_, label, rgb) in LINKS {
            self.arrow(at, at + Vec2::X * 24.0, rgb);
            at = self.text(at + Vec2::X * 30.0, label);
        }
        #[expect(clippy::disallowed_methods, reason = "it only sizes the scale bar")]
        let metres = 10.0_f32.powf((300.0 / self.pixels_per_metre).log10().floor());
        let (left, right) = (
            Vec2::new(MARGIN, top + 74.0),
            Vec2::new(MARGIN + metres * self.pixels_per_metre, top + 74.0),
        );
        self.stroke(through([left, right]), color(TEXT, 1.0), 3.0);
        let Aabb { min, max } = self.bounds;
        let label = format!(
            "{metres} m.  X {:.0} to {:.0} rightwards, Z {:.0} to {:.0} downwards; lighter is higher",
            min.x, max.x, min.z, max.z
        );
        self.text(right + Vec2::X * 8.0, &label);
    }
}

/// Fails if a picture saved at `path` would replace anything but a picture.
pub fn check_replaceable(path: &std::path::Path) -> Result<()> {
    const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
    if !path.is_file() {
        return Ok(());
    }
    let mut start = Vec::new();
    File::open(path)
        .and_then(|file| file.take(SIGNATURE.len() as u64).read_to_end(&mut start))
        .with_context(|| format!("cannot tell whether {path:?} is a picture"))?;
    anyhow::ensure!(
        start.is_empty() || start == SIGNATURE,
        "--picture would replace {path:?}, which is not a PNG; give another name, or delete it"
    );
    Ok(())
}
