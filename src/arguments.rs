//! The flags that several commands share.

use std::{
    ffi::OsString,
    net::{Ipv4Addr, SocketAddr},
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use hindbrain_host::Host;
use hindbrain_level::{Axes, Geometry, Level, QUAKE_METRES_PER_UNIT, ReadOptions};
use hindbrain_library::Cache;
use hindbrain_recorder::{DEFAULT_BUDGET_MB, FileRecorder, Inventory};
use hindbrain_sdk::{Embedding, pb};

use crate::level::{ChosenGround, Subject, Survey};

/// Loopback, on a port that the system chooses.
pub const ANY_LOCAL_PORT: SocketAddr =
    SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);

/// A parser for a number that must lie in a range.
pub fn between(range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number
            .ok_or_else(|| format!("it must be a number from {} to {}", range.start(), range.end()))
    }
}

#[derive(Args, Clone)]
pub struct CacheFlags {
    /// Where to keep baked navmeshes [default: `hindbrain` in the user's cache folder]
    #[arg(long, value_name = "FOLDER", env = "HINDBRAIN_CACHE_DIR")]
    cache_dir: Option<PathBuf>,
    /// Keep no navmeshes on disk
    #[arg(long)]
    no_cache: bool,
}

impl CacheFlags {
    pub fn cache(&self) -> Cache {
        Cache(
            self.cache_dir
                .clone()
                .or_else(|| Some(dirs::cache_dir()?.join("hindbrain")))
                .filter(|_| !self.no_cache),
        )
    }

    pub fn embedding(&self) -> Embedding {
        self.cache().0.into_iter().fold(Embedding::default(), Embedding::with_cache)
    }

    pub fn host(&self) -> Host {
        self.cache().0.into_iter().fold(Host::default(), Host::with_cache)
    }
}

#[derive(Args)]
pub struct RecordFlags {
    /// Write the match to this file, moving aside any that is there. Further matches get -2, -3
    /// and so on; a folder also works, and is made if PATH ends in /
    #[arg(long, value_name = "PATH")]
    record: Option<PathBuf>,
    /// Stop recording once the files take this much, with those that were there already
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_BUDGET_MB, requires = "record")]
    record_budget_mb: u32,
}

impl RecordFlags {
    pub fn is_on(&self) -> bool {
        self.record.is_some()
    }

    pub fn check(&self) -> Result<()> {
        let folder = self.record.as_deref().and_then(Path::parent);
        let missing = folder.filter(|folder| *folder != "" && !folder.is_dir());
        missing
            .map_or(Ok(()), |folder| bail!("cannot record in {folder:?}: there is no such folder"))
    }

    /// With the budget spent a service still serves, and records again once there is room.
    pub fn add_to(&self, host: Host) -> Result<Host> {
        let Some(recorder) = self.start()? else { return Ok(host) };
        if !recorder.had_room() {
            tracing::warn!("{}", self.no_room());
        }
        Ok(host.with_recorder(Arc::new(recorder)))
    }

    pub fn add_to_embedding(&self, embedding: Embedding) -> Embedding {
        let embedding = embedding.with_recording_budget_mb(self.record_budget_mb);
        self.record.clone().into_iter().fold(embedding, Embedding::with_recording)
    }

    /// For a command that plays once, and would otherwise leave an older match at the path.
    pub fn require_room(&self) -> Result<RecordingsDue> {
        ensure!(self.start()?.is_none_or(|recorder| recorder.had_room()), self.no_room());
        let before = |path: &PathBuf| Inventory::take(path).map(|files| (path.clone(), files));
        Ok(RecordingsDue(self.record.as_ref().map(before).transpose()?))
    }

    fn start(&self) -> Result<Option<FileRecorder>> {
        let start = |path: &PathBuf| {
            FileRecorder::start(path, u64::from(self.record_budget_mb) * 1_000_000)
                .with_context(|| format!("cannot record to {path:?}"))
        };
        self.record.as_ref().map(start).transpose()
    }

    fn no_room(&self) -> String {
        format!(
            "the recordings at {:?} already fill the budget of {} MB; delete some, or raise --record-budget-mb",
            self.record.clone().unwrap_or_default(),
            self.record_budget_mb
        )
    }

    /// The same flags, for a child process.
    pub fn to_arguments(&self) -> Vec<OsString> {
        let flags = |path: &PathBuf| {
            [
                "--record".into(),
                path.into(),
                "--record-budget-mb".into(),
                self.record_budget_mb.to_string().into(),
            ]
        };
        self.record.iter().flat_map(flags).collect()
    }
}

/// What was at `--record` before the command played.
#[must_use]
pub struct RecordingsDue(Option<(PathBuf, Inventory)>);

impl RecordingsDue {
    /// Fails unless each match left a recording. Stop the services first.
    pub fn require(self, matches: usize) -> Result<()> {
        let Some((path, before)) = self.0 else { return Ok(()) };
        let made = before.count_new().with_context(|| format!("cannot record to {path:?}"))?;
        let missing = matches.saturating_sub(made.unwrap_or(matches));
        ensure!(
            missing == 0,
            "{missing} of {matches} matches could not be recorded to {path:?}; \
             check the path, the disk and --record-budget-mb"
        );
        Ok(())
    }
}

/// How to read a level file.
#[derive(Args, Clone)]
pub struct FormatFlags {
    /// Spawn points, one `x y z` a line, in place of the level's own
    #[arg(long, value_name = "FILE")]
    spawns: Option<PathBuf>,
    /// Which map of a .pk3
    #[arg(long, value_name = "NAME")]
    map: Option<String>,
    /// The axes of the level and spawn files: godot, unity, unreal or quake
    #[arg(long, default_value_t)]
    axes: Axes,
    /// The length of one of their units, in metres
    #[arg(long, default_value_t = 1.0, value_parser = between(1e-4..=1e3))]
    scale: f32,
}

impl FormatFlags {
    /// With no file, the arena's own level. Warnings go to standard error, ahead of a long bake.
    pub fn read(&self, file: Option<&Path>) -> Result<(Level, FileSpace)> {
        let space = FileSpace::of(file, self.axes, self.scale)?;
        let is_archive = file.is_some_and(|file| has_extension(file, "pk3"));
        ensure!(
            self.map.is_none() || is_archive,
            "--map chooses a map of a .pk3, and the level is not one"
        );
        let options = ReadOptions { axes: space.axes, scale: space.scale, map: self.map.clone() };
        let mut level = file.map_or_else(
            || Ok(hindbrain_arena::built_in_level()),
            |file| hindbrain_level::read(file, &options),
        )?;
        if let Some(spawns) = &self.spawns {
            level.spawns = hindbrain_level::read_spawns(spawns, &options)?;
        }
        level.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        Ok((level, space))
    }

    pub fn is_unset(&self) -> bool {
        self.spawns.is_none()
            && self.map.is_none()
            && (self.axes, self.scale) == (Axes::default(), 1.0)
    }

    /// Gives a chunk these axes and units unless it states its own, and these spawn points.
    pub fn complete(&self, chunk: &mut pb::LevelChunk) -> Result<FileSpace> {
        ensure!(self.map.is_none(), "--map chooses a map of a .pk3, and the level is not one");
        let axes = match self.axes {
            Axes::Godot => pb::Axes::Godot,
            Axes::Unity => pb::Axes::Unity,
            Axes::Unreal => pb::Axes::Unreal,
            Axes::Quake => pb::Axes::Quake,
        };
        let given = pb::Space { axes: axes.into(), metres_per_unit: Some(self.scale) };
        let space = FileSpace::stated(*chunk.space.get_or_insert(given));
        ensure!(
            [Axes::default(), space.axes].contains(&self.axes)
                && [1.0, space.scale].contains(&self.scale),
            "the chunk says that it is in {}'s axes at {} m a unit; leave out --axes and --scale",
            space.axes,
            space.scale
        );
        if let Some(spawns) = &self.spawns {
            let spawns = hindbrain_level::read_spawns(
                spawns,
                &ReadOptions { axes: space.axes, scale: space.scale, map: None },
            )?;
            chunk.spawns =
                spawns.into_iter().map(|it| space.to_file(it).to_array().into()).collect();
        }
        Ok(space)
    }
}

pub fn has_extension(file: &Path, wanted: &str) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// The axes and units of a level file, in which its designer knows places.
#[derive(Clone, Copy)]
pub struct FileSpace {
    axes: Axes,
    scale: f32,
}

impl FileSpace {
    pub fn of(file: Option<&Path>, axes: Axes, scale: f32) -> Result<Self> {
        let is_usual = (axes, scale) == (Axes::default(), 1.0);
        if file.is_some_and(|file| has_extension(file, "bsp") || has_extension(file, "pk3")) {
            let agrees = matches!(axes, Axes::Godot | Axes::Quake)
                && [1.0, QUAKE_METRES_PER_UNIT].contains(&scale);
            ensure!(
                agrees,
                "a Quake III map and its spawn file are always in Quake's axes and units; leave out --axes and --scale"
            );
            return Ok(Self { axes: Axes::Quake, scale: QUAKE_METRES_PER_UNIT });
        }
        ensure!(
            is_usual || file.is_some(),
            "--axes and --scale describe a level file, and none was given"
        );
        Ok(Self { axes, scale })
    }

    pub fn stated(space: pb::Space) -> Self {
        let axes = match space.axes() {
            pb::Axes::Unspecified | pb::Axes::Godot => Axes::Godot,
            pb::Axes::Unity => Axes::Unity,
            pb::Axes::Unreal => Axes::Unreal,
            pb::Axes::Quake => Axes::Quake,
        };
        Self { axes, scale: space.metres_per_unit.unwrap_or(1.0) }
    }

    pub fn scale(self) -> f32 {
        self.scale
    }

    pub fn to_file(self, place: glam::Vec3) -> glam::Vec3 {
        // The conversion only swaps and mirrors axes, so each part is a projection onto one of them.
        glam::Vec3::AXES.map(|axis| self.axes.to_y_up(axis).dot(place) / self.scale).into()
    }

    pub fn name(self, place: glam::Vec3) -> String {
        let [x, y, z] = self.to_file(place).into();
        format!("({x:.1}, {y:.1}, {z:.1})")
    }
}

/// The level that bots fight on.
#[derive(Args)]
pub struct LevelFlags {
    /// An OBJ, glTF, GLB, BSP or pk3 file [default: the built-in level]
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    pub cache: CacheFlags,
}

impl LevelFlags {
    /// The level, and where bots start: its spawn points, or else all over the ground chosen for it.
    pub fn read(&self) -> Result<(Level, Vec<glam::Vec3>, Option<ChosenGround>)> {
        let (mut level, space) = self.format.read(self.level.as_deref())?;
        let survey = Survey::new(&Subject::of(&level, space)?, &self.cache.cache())
            .with_context(|| name_of(self.level.as_deref()))?;
        let spawns = survey.starting_places().with_context(|| name_of(self.level.as_deref()))?;
        survey.warnings(space).for_each(|warning| eprintln!("warning: {warning}"));
        if let Some(geometry) = level.geometry.filter(|&it| it != Geometry::Drawn) {
            eprintln!("note: the level is read from its {geometry}");
        }
        let ground = survey.chosen_ground(space);
        if let Some(ground) = ground {
            eprintln!(
                "note: the level has no spawn points, so bots play on {ground}; to choose other ground, give --spawns"
            );
            // Else the service would take the widest ground that bots can drop to for their home.
            level.spawns.clone_from(&spawns);
        }
        Ok((level, spawns, ground))
    }
}

pub fn name_of(level: Option<&Path>) -> String {
    level.map_or_else(|| "the built-in level".to_owned(), |path| format!("level {path:?}"))
}
