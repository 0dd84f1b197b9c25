//! Finding ground that is too narrow to keep a radius from both its sides, and can yet be walked:
//! planks, ledges and tight gaps.
//!
//! Such ground lies along the medial axis, where the nearest sides are opposite each other. Each
//! cell of that is tried against the triangles. Those that pass are widened to a strip, and joined
//! to the ordinary ground at its ends.

use std::collections::VecDeque;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use hindbrain_model::{Aabb, Flat};

use super::{
    field::{Field, SIDES},
    flight::World,
    grid::VoxelGrid,
};

/// The cosine above which two sides make a corner, and not a strip.
const OPPOSITE: f32 = -0.5;
/// Ordinary ground narrower than this many cells would not survive being outlined.
const SLIMMEST: f32 = 2.9;
/// How far a body's middle may be from what it stands on, as a share of its radius.
const OVERHANG: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Narrow {
    Tight,
    /// Narrower than the body, with a fall or a hazard beside it.
    Ledge,
}

/// A cell of the medial axis.
#[derive(Clone, Copy)]
struct Ridge {
    span: usize,
    /// From its middle to each side, in cells.
    sides: [Vec2; 2],
}

impl Ridge {
    fn width(&self) -> f32 {
        self.sides[0].distance(self.sides[1])
    }
}

/// What each span is, if it is narrow ground. Call it before eroding.
pub(super) fn find(field: &Field, world: &World, grid: &VoxelGrid) -> Vec<Option<Narrow>> {
    let radius = f32::from(grid.radius);
    let (nearest, thin) = nearest_sides(field, radius + SLIMMEST);
    let ridges = ridges(field, &nearest, radius + SLIMMEST)
        .filter(|it| it.width() < 2.0 * radius + SLIMMEST);
    let mut ridge_at = vec![None; field.cells.len()];
    ridges.chain(thin).for_each(|ridge| ridge_at[ridge.span] = Some(ridge));

    let (mut verdicts, mut is_barred) = (vec![None; ridge_at.len()], vec![false; ridge_at.len()]);
    for &ridge in ridge_at.iter().flatten() {
        match try_standing(field, world, grid, ridge) {
            Ok(verdict) => verdicts[ridge.span] = verdict,
            Err(Barred) => {
                field.around(ridge.span).chain([ridge.span]).for_each(|it| is_barred[it] = true)
            }
        }
    }

    let room = |span: usize| nearest[span].length();
    let near = |span: usize| field.around(span).chain([span]).filter(|&it| !is_barred[it]);
    let mut is_strip = vec![false; verdicts.len()];
    for passed in field.spans().filter(|&span| verdicts[span].is_some() && !is_barred[span]) {
        let wider = |&span: &usize| {
            let best = near(span).max_by(|&a, &b| room(a).total_cmp(&room(b)));
            best.filter(|&best| room(best) > room(span) + 0.25 && room(span) < radius + 1.0)
        };
        let onward = near(passed).flat_map(|start| std::iter::successors(wider(&start), wider));
        onward.chain([passed]).flat_map(near).for_each(|span| is_strip[span] = true);
    }

    let mut narrow = vec![None; verdicts.len()];
    for strip in groups(field, |span| is_strip[span]) {
        let count = |kind| strip.iter().filter(|&&span| verdicts[span] == Some(kind)).count();
        let is_ledge = 4 * count(Narrow::Ledge) > count(Narrow::Tight);
        // Neither the top of a lone wall nor a stub at a platform's corner leads anywhere.
        let ends =
            Aabb::of(strip.iter().filter(|&&it| room(it) > radius).map(|&it| field.middle(it)));
        let whole = Aabb::of(strip.iter().map(|&span| field.middle(span)));
        let is_stub = is_ledge
            && whole.size().flat().length() < (2.5 * radius + 3.0) * grid.cell
            && ends.size().flat().max_element() < (2.0 * radius - 0.5) * grid.cell;
        let runs_on = strip.iter().any(|&span| !grid.is_in_tile(field.cells[span]));
        if !is_stub && (ends != Aabb::EMPTY || runs_on) {
            let kind = if is_ledge { Narrow::Ledge } else { Narrow::Tight };
            strip.into_iter().for_each(|span| narrow[span] = Some(kind));
        }
    }
    narrow
}

/// From each span to the nearest side of the ground, in cells, if that is within `limit`. Also the
/// spans that touch two opposite sides.
fn nearest_sides(field: &Field, limit: f32) -> (Vec<Vec2>, Vec<Ridge>) {
    let (mut nearest, mut thin) = (vec![Vec2::splat(limit); field.cells.len()], Vec::new());
    let mut waiting = VecDeque::new();
    for span in field.spans().filter(|&span| field.is_walkable(span)) {
        let is_side = [0, 1, 2, 3].map(|side| {
            let beyond = field.cells[span] + SIDES[side];
            field.next(span, side).is_none()
                && beyond.cmpge(IVec2::ZERO).all()
                && beyond.cmplt(field.size()).all()
        });
        let to_side = |side: usize| SIDES[side].as_vec2() / 2.0;
        if let Some(side) = (0..2).find(|&side| is_side[side] && is_side[side + 2]) {
            thin.push(Ridge { span, sides: [to_side(side), to_side(side + 2)] });
            nearest[span] = to_side(side);
        } else if is_side.contains(&true) {
            nearest[span] = (0..4).filter(|&side| is_side[side]).map(to_side).sum();
        } else {
            continue;
        }
        waiting.push_back(span);
    }
    while let Some(span) = waiting.pop_front() {
        for (side, next) in (0..4).filter_map(|side| Some((side, field.next(span, side)?))) {
            let offset = nearest[span] - SIDES[side].as_vec2();
            if offset.length_squared() < nearest[next].length_squared().min(limit * limit) {
                nearest[next] = offset;
                waiting.push_back(next);
            }
        }
    }
    (nearest, thin)
}

fn ridges(field: &Field, nearest: &[Vec2], limit: f32) -> impl Iterator<Item = Ridge> {
    let spans = field
        .spans()
        .filter(move |&span| field.is_walkable(span) && nearest[span].length() < limit);
    spans.filter_map(|span| {
        let ridge = |next: usize| {
            let (own, other) = (nearest[span], nearest[next]);
            let step = (field.cells[next] - field.cells[span]).as_vec2();
            let is_ridge = own.dot(other) < 0.0
                && own.length() + 0.3 > other.length()
                && (other - own).dot(step) > 0.0
                && own.normalize().dot(other.normalize()) < OPPOSITE;
            is_ridge.then_some(Ridge { span, sides: [own, other + step] })
        };
        field.around(span).filter_map(ridge).min_by(|a, b| a.width().total_cmp(&b.width()))
    })
}

/// The sets of such spans that touch.
fn groups(field: &Field, is_member: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let (mut groups, mut is_seen) = (Vec::new(), vec![false; field.cells.len()]);
    for first in field.spans().filter(|&span| is_member(span)) {
        let mut is_new =
            |&span: &usize| is_member(span) && !std::mem::replace(&mut is_seen[span], true);
        let (mut group, mut done) = (Vec::from_iter(Some(first).filter(&mut is_new)), 0);
        while let Some(&span) = group.get(done) {
            group.extend(field.around(span).filter(&mut is_new));
            done += 1;
        }
        groups.extend(Some(group).filter(|group| !group.is_empty()));
    }
    groups
}

/// No strip may be widened over a place where a body cannot pass.
struct Barred;

/// Whether a body has room and a foothold here, if it may shift to either side. `None` if the end of
/// a wall makes that hard to tell.
fn try_standing(
    field: &Field,
    world: &World,
    grid: &VoxelGrid,
    ridge: Ridge,
) -> Result<Option<Narrow>, Barred> {
    let (walker, middle) = (&world.walker, field.middle(ridge.span));
    let [left, right] = ridge.sides.map(|side| middle + side.extend(0.0).xzy() * grid.cell);
    let across = (right - left).normalize();

    // The stairs or the slope that the body is on are not in its way.
    let rise = |cells: u16| {
        let line =
            |side| std::iter::successors(Some(ridge.span), move |&it| field.beside(it, side));
        let spans = (0..4).flat_map(|side| line(side).take(usize::from(cells) + 1));
        let top = spans.map(|span| field.level(span)).max().unwrap_or(0);
        f32::from(top - field.level(ridge.span)) * grid.cell_height
    };
    let knee = (walker.step_height + rise(2 * grid.radius / 3)).max(1.5 * rise(grid.radius + 1));
    let is_low = u16::from(field.voxels.spans[ridge.span].height()) < grid.standing;
    let height = walker.crouch_height.filter(|_| is_low).unwrap_or(walker.height);
    let head = height - grid.cell_height - 0.02;
    let reach = 2.0 * walker.radius + 4.0 * grid.cell;
    let walls = world.walls.slice(middle, reach, (knee + 0.02).min(0.9 * head)..head);

    let is_walled = [left, right].into_iter().all(|side| walls.distance(side) < 2.0 * grid.cell);
    let Some(feet) = walls.make_room(middle, walker.radius, Some(across)) else {
        let has_room = !is_walled && walls.make_room(middle, walker.radius, None).is_some();
        return if has_room { Ok(None) } else { Err(Barred) };
    };
    let shift = feet - middle;
    let holds = |sole: Vec3| {
        let floor = world.walls.floor_under(sole + Vec3::Y * knee, 2.0 * knee + grid.cell_height);
        floor.is_some_and(|(floor, _)| !world.hurts(floor, floor, 0.0))
    };
    let soles = [
        shift.clamp_length_max(OVERHANG * walker.radius),
        shift.normalize_or_zero() * (OVERHANG * walker.radius),
    ];
    let stands =
        shift.flat().length() < grid.cell / 2.0 || soles.into_iter().any(|it| holds(feet - it));
    let is_ledge = !is_walled && ridge.width() < 2.0 * f32::from(grid.radius) + 1.0;
    stands.then_some(Some(if is_ledge { Narrow::Ledge } else { Narrow::Tight })).ok_or(Barred)
}
