//! The figures, as JSON or as tables.

use std::fmt;

use serde::Serialize;

use crate::{paths::Paths, seams::Seams, sight::Sight};

#[derive(Serialize)]
pub struct LevelReport {
    pub name: String,
    pub triangles: usize,
    pub polygons: usize,
    /// More than ours where one has more corners than Detour allows.
    pub detour_polygons: usize,
    pub links: usize,
    pub sight: Sight,
    pub seams: Seams,
    pub fight_paths: Paths,
    pub random_paths: Paths,
}

/// Each ratio is of the total times on all the levels.
#[derive(Serialize)]
pub struct Report {
    sight_time_ratio: f64,
    fight_path_time_ratio: f64,
    random_path_time_ratio: f64,
    levels: Vec<LevelReport>,
}

impl Report {
    pub fn new(levels: Vec<LevelReport>) -> Self {
        let ratio = |times: &dyn Fn(&LevelReport) -> [f64; 2]| {
            let total = |side: usize| levels.iter().map(|level| times(level)[side]).sum::<f64>();
            total(0) / total(1)
        };
        let of_sight =
            |sight: &Sight| [sight.our_ns, sight.embree_ns].map(|ns| ns * f64::from(sight.rays));
        let of_paths =
            |paths: &Paths| [paths.our_us, paths.detour_us].map(|us| us * paths.paths as f64);
        Self {
            sight_time_ratio: ratio(&|level| of_sight(&level.sight)),
            fight_path_time_ratio: ratio(&|level| of_paths(&level.fight_paths)),
            random_path_time_ratio: ratio(&|level| of_paths(&level.random_paths)),
            levels,
        }
    }

    fn table(
        &self,
        f: &mut fmt::Formatter,
        title: &str,
        headings: &[&str],
        cells: impl Fn(&LevelReport) -> Vec<String>,
    ) -> fmt::Result {
        let width = |heading: &str| heading.len().max(7) + 2;
        write!(f, "{title:<16}")?;
        headings.iter().try_for_each(|heading| write!(f, "{heading:>0$}", width(heading)))?;
        for level in &self.levels {
            write!(f, "\n  {:<14}", level.name)?;
            for (cell, heading) in cells(level).iter().zip(headings) {
                write!(f, "{cell:>0$}", width(heading))?;
            }
        }
        writeln!(f)
    }

    fn path_table(
        &self,
        f: &mut fmt::Formatter,
        title: &str,
        of: fn(&LevelReport) -> &Paths,
    ) -> fmt::Result {
        let headings =
            ["paths", "our us", "Detour us", "ratio", "length ratio", "we failed", "it failed"];
        self.table(f, title, &headings, |level| {
            let paths = of(level);
            vec![
                paths.paths.to_string(),
                format!("{:.2}", paths.our_us),
                format!("{:.2}", paths.detour_us),
                format!("{:.3}", paths.time_ratio),
                format!("{:.4}", paths.length_ratio),
                paths.our_failures.to_string(),
                paths.detour_failures.to_string(),
            ]
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.table(f, "Levels", &["triangles", "polygons", "in Detour", "links"], |level| {
            let counts = [level.triangles, level.polygons, level.detour_polygons, level.links];
            counts.map(|count| count.to_string()).into()
        })?;
        writeln!(f)?;
        let headings = [
            "rays",
            "clear",
            "our ns",
            "Embree ns",
            "ratio",
            "packets ns",
            "only we block",
            "only it blocks",
        ];
        self.table(f, "Sight", &headings, |LevelReport { sight, .. }| {
            vec![
                sight.rays.to_string(),
                format!("{:.0}%", 100.0 * sight.clear_fraction),
                format!("{:.1}", sight.our_ns),
                format!("{:.1}", sight.embree_ns),
                format!("{:.3}", sight.time_ratio),
                format!("{:.1}", sight.embree_packet_ns),
                sight.only_we_block.to_string(),
                sight.only_embree_blocks.to_string(),
            ]
        })?;
        writeln!(f, "  overall ratio {:.3}\n", self.sight_time_ratio)?;
        let headings = ["rays", "ours", "Embree", "Embree robust"];
        self.table(f, "Leaks at seams", &headings, |LevelReport { seams, .. }| {
            let counts =
                [seams.rays, seams.our_leaks, seams.embree_leaks, seams.embree_robust_leaks];
            counts.map(|count| count.to_string()).into()
        })?;
        writeln!(f)?;
        self.path_table(f, "Fight paths", |level| &level.fight_paths)?;
        writeln!(f, "  overall ratio {:.3}\n", self.fight_path_time_ratio)?;
        self.path_table(f, "Random paths", |level| &level.random_paths)?;
        write!(f, "  overall ratio {:.3}", self.random_path_time_ratio)
    }
}
