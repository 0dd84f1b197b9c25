//! Curved patches as triangles, with more of them where a patch bends more.

use glam::DVec3;

/// How far the triangles may stray from the curve, in units.
const TOLERANCE: f64 = 4.0;
/// Enough to keep to the tolerance on a curve that bulges by 128 m.
const MOST_STEPS: f64 = 32.0;

/// A grid of quadratic Bezier pieces, each of three by three points, that share their edges.
pub(super) struct Curved {
    points: Vec<DVec3>,
    width: usize,
    /// The steps in each column and each row of pieces. Neighbours agree, so there are no cracks.
    column_steps: Vec<usize>,
    row_steps: Vec<usize>,
}

impl Curved {
    /// `points` are in rows of `width`. Both sides of the grid are odd, and at least 3.
    pub fn new(points: Vec<DVec3>, width: usize) -> Self {
        let (columns, rows) = (width / 2, points.len() / width / 2);
        let mut patch =
            Self { points, width, column_steps: vec![1; columns], row_steps: vec![1; rows] };
        for row in 0..rows {
            for column in 0..columns {
                let (across, down) = steps(patch.piece(column, row));
                patch.column_steps[column] = patch.column_steps[column].max(across);
                patch.row_steps[row] = patch.row_steps[row].max(down);
            }
        }
        patch
    }

    pub fn triangle_count(&self) -> usize {
        2 * self.column_steps.iter().sum::<usize>() * self.row_steps.iter().sum::<usize>()
    }

    pub fn triangles(&self) -> Vec<[DVec3; 3]> {
        let columns = samples(&self.column_steps);
        let point =
            |(column, u), (row, v)| bezier(self.piece(column, row).map(|r| bezier(r, u)), v);
        let grid: Vec<Vec<_>> = (samples(&self.row_steps).into_iter())
            .map(|row| columns.iter().map(|&column| point(column, row)).collect())
            .collect();
        (grid.windows(2))
            .flat_map(|rows| rows[0].windows(2).zip(rows[1].windows(2)))
            .flat_map(|(near, far)| [[near[0], near[1], far[1]], [near[0], far[1], far[0]]])
            .collect()
    }

    fn piece(&self, column: usize, row: usize) -> [[DVec3; 3]; 3] {
        [0, 1, 2]
            .map(|y| [0, 1, 2].map(|x| self.points[(2 * row + y) * self.width + 2 * column + x]))
    }
}

/// The steps that a piece needs along its rows and along its columns.
fn steps(piece: [[DVec3; 3]; 3]) -> (usize, usize) {
    let [[a, _, b], _, [c, _, d]] = piece;
    // A piece with straight edges is still curved if its corners are not in one plane.
    let twist = (a - b - c + d).dot((d - a).cross(c - b).normalize_or_zero()).abs() / 4.0;
    let needed = |curves: [[DVec3; 3]; 3]| {
        let bulges = curves.map(|[start, middle, end]| (start - 2.0 * middle + end).length() / 4.0);
        // The error falls with the square of the steps.
        let error = bulges.into_iter().fold(twist, f64::max);
        (error / TOLERANCE).sqrt().ceil().clamp(1.0, MOST_STEPS) as usize
    };
    (needed(piece), needed([0, 1, 2].map(|x| piece.map(|row| row[x]))))
}

/// Each place to sample along one side: a piece, and how far through it.
fn samples(steps: &[usize]) -> Vec<(usize, f64)> {
    let later = steps.iter().enumerate().flat_map(|(piece, &steps)| {
        (1..=steps).map(move |step| (piece, step as f64 / steps as f64))
    });
    std::iter::once((0, 0.0)).chain(later).collect()
}

fn bezier([start, middle, end]: [DVec3; 3], t: f64) -> DVec3 {
    start.lerp(middle, t).lerp(middle.lerp(end, t), t)
}
