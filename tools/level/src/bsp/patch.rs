//! Curved patches as triangles, with more of them where a patch bends more.

use glam::DVec3;

/// How far the triangles may stray from the curve, in units.
const TOLERANCE: f64 = 4.0;
/// Enough to keep to the tolerance on a curve that bulges by 128 m.
const MOST_STEPS: f64 = 32.0;
/// The game's traces take a curve for straight until it bulges by this much, and then halve it.
const TRACED_TOLERANCE: f64 = 16.0;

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

    /// The coarser shape that stops the game's traces, unless it is the same. It cuts across the
    /// inside of an arch, where the curve leaves a gap.
    pub fn as_traced(&self) -> Option<Self> {
        let (columns, rows) = (self.column_steps.len(), self.row_steps.len());
        let column_steps: Vec<_> = (0..columns)
            .map(|column| halvings((0..rows).flat_map(|row| self.piece(column, row))))
            .collect();
        let places = samples(&column_steps);
        let down = |row, &(column, u): &(usize, f64)| self.piece(column, row).map(|r| bezier(r, u));
        let row_steps: Vec<_> =
            (0..rows).map(|row| halvings(places.iter().map(|place| down(row, place)))).collect();
        let differs = column_steps != self.column_steps || row_steps != self.row_steps;
        differs.then(|| Self {
            points: self.points.clone(),
            width: self.width,
            column_steps,
            row_steps,
        })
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
        // The error falls with the square of the steps.
        let error = curves.into_iter().map(bulge).fold(twist, f64::max);
        (error / TOLERANCE).sqrt().ceil().clamp(1.0, MOST_STEPS) as usize
    };
    (needed(piece), needed([0, 1, 2].map(|x| piece.map(|row| row[x]))))
}

/// The steps that the game gives to curves that run side by side.
fn halvings(curves: impl Iterator<Item = [DVec3; 3]>) -> usize {
    let (most, mut steps) = (curves.map(bulge).fold(0.0, f64::max), 1.0);
    while most >= TRACED_TOLERANCE * steps * steps && steps < MOST_STEPS {
        steps *= 2.0;
    }
    steps as usize
}

fn bulge([start, middle, end]: [DVec3; 3]) -> f64 {
    (start - 2.0 * middle + end).length() / 4.0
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
