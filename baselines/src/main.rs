//! Times Hindbrain's rays against Embree's and its paths against Detour's, on the same queries.

mod detour;
mod embree;
mod fight;
mod paths;
mod report;
mod seams;
mod sight;
mod tile;
mod timing;

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use hindbrain_spatial::{Obstacles, Planner, Scene, Search, bake};

use detour::Detour;
use fight::Fight;
use report::{LevelReport, Report};
use tile::Tile;

/// Time sight rays against Embree and paths against Detour
#[derive(Parser)]
struct Arguments {
    /// Level files to fight on, each with its NAME.spawns.txt if there is one; or .hbrec recordings
    #[arg(required = true)]
    levels: Vec<PathBuf>,
    /// The program that records the fights
    #[arg(long, env = "HINDBRAIN", default_value = "hindbrain")]
    hindbrain: PathBuf,
    /// How many bots fight
    #[arg(long, default_value_t = 16)]
    bots: u32,
    /// How long they fight, in game time
    #[arg(long, default_value_t = 60)]
    seconds: u32,
    /// How many times each side answers every query. The median time counts
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Print one JSON object and nothing else
    #[arg(long)]
    json: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let levels = arguments
        .levels
        .iter()
        .map(|file| arguments.measure(file).with_context(|| file.display().to_string()));
    let report = Report::new(levels.collect::<Result<_>>()?);
    if arguments.json {
        println!("{}", serde_json::to_string(&report)?);
    } else {
        println!("{report}");
    }
    Ok(())
}

impl Arguments {
    fn measure(&self, file: &Path) -> Result<LevelReport> {
        let Fight { level, walkers, sight, inquiries } = self.fight_on(file)?;
        let scene = Scene::new(&level);
        let opaque = level.meshes.iter().filter(|mesh| mesh.blocks_sight);
        let triangles: Vec<_> = opaque.flat_map(|mesh| &mesh.triangles).copied().collect();

        let &(_, walker) = walkers.first().context("the match has no bodies that walk")?;
        let mesh = &bake(&level, &scene, walker, &|_| {})?.mesh;
        let (obstacles, search) = (&Obstacles::default(), &mut Search::default());
        let mut planner = Planner { scene: &scene, obstacles, mesh, search, team: 0 };
        let tile = Tile::new(mesh)?;
        let mut detour = Detour::new(&tile)?;
        let trips = paths::trips_in(&inquiries);
        let random_trips = paths::random_trips(mesh, &trips);
        Ok(LevelReport {
            name: file.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            triangles: triangles.len(),
            polygons: mesh.polygon_count(),
            detour_polygons: tile.polygons.len(),
            links: mesh.links().count(),
            sight: sight::compare(&scene, &triangles, &sight, self.rounds)?,
            seams: seams::compare(scene.sight(), &triangles)?,
            fight_paths: paths::compare(&mut planner, &mut detour, &trips, self.rounds)?,
            random_paths: paths::compare(&mut planner, &mut detour, &random_trips, self.rounds)?,
        })
    }

    fn fight_on(&self, file: &Path) -> Result<Fight> {
        if file.extension().is_some_and(|extension| extension == "hbrec") {
            return Fight::read(file);
        }
        let folder = tempfile::tempdir()?;
        let (recording, spawns) =
            (folder.path().join("fight.hbrec"), file.with_extension("spawns.txt"));
        let mut demo = Command::new(&self.hindbrain);
        demo.args(["demo", "--no-cache", "--level"]).arg(file).arg("--record").arg(&recording);
        demo.args(["--bots", &self.bots.to_string(), "--seconds", &self.seconds.to_string()]);
        if spawns.exists() {
            demo.arg("--spawns").arg(spawns);
        }
        let output = demo
            .output()
            .with_context(|| format!("cannot run {}; see --hindbrain", self.hindbrain.display()))?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        Fight::read(&recording)
    }
}
