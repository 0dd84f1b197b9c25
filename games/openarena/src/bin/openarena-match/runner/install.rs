//! Finding the game, the module and the service.

use std::{
    collections::BTreeSet,
    env, fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use hindbrain_files::NamedPath;

/// The one map that comes without a navigation file for the game's own bots.
const UNPLAYABLE: &str = "islandctf";

pub struct Install {
    pub engine: PathBuf,
    /// The folder that holds `baseoa`.
    pub base: PathBuf,
    pub module: PathBuf,
    pub service: PathBuf,
    pub maps: BTreeSet<String>,
    archives: Vec<PathBuf>,
}

impl Install {
    /// Fetches the game if this is the first time.
    pub fn prepare() -> Result<Self> {
        let fetch = concat!(env!("CARGO_MANIFEST_DIR"), "/fetch");
        let fetched = Command::new(fetch).stderr(Stdio::inherit()).output();
        let fetched = fetched.with_context(|| format!("cannot run {fetch}"))?;
        ensure!(fetched.status.success(), "cannot fetch OpenArena");
        let archives = PathBuf::from(String::from_utf8(fetched.stdout)?.trim_end_matches('\n'));
        // They are in usr/share/games/openarena/baseoa.
        let usr = archives.ancestors().nth(4).context("fetch gave no folder")?;

        let (mut maps, mut pk3_files) = (BTreeSet::new(), Vec::new());
        for file in fs::read_dir(&archives)? {
            let path = file?.path();
            if path.extension().is_some_and(|extension| extension == "pk3") {
                maps.extend(hindbrain_level::maps_in(&path)?);
                pk3_files.push(path);
            }
        }
        maps.remove(UNPLAYABLE);
        let runner = env::current_exe()?;
        let service = env::var_os("HINDBRAIN_BIN").filter(|path| !path.is_empty());
        Ok(Self {
            engine: usr.join("lib/ioquake3/ioq3ded"),
            base: usr.join("lib/openarena-server"),
            module: runner.with_file_name("libhindbrain_openarena.so"),
            service: service.map_or_else(|| runner.with_file_name("hindbrain"), PathBuf::from),
            maps,
            archives: pk3_files,
        })
    }

    /// What a match reads.
    pub fn files(&self) -> impl Iterator<Item = NamedPath> {
        let game = self.base.join("baseoa/qagamex86_64.so");
        let programs = [self.engine.clone(), self.module.clone(), self.service.clone(), game];
        let files = programs.into_iter().chain(self.archives.iter().cloned());
        files.map(|path| NamedPath::new("the game's file", path))
    }

    pub fn find_map(&self, name: &str) -> Result<String> {
        ensure!(
            !name.eq_ignore_ascii_case(UNPLAYABLE),
            "OpenArena's own bots cannot play {UNPLAYABLE}, which has no .aas file; use another map"
        );
        self.maps.iter().find(|map| map.eq_ignore_ascii_case(name)).cloned().with_context(|| {
            let maps: Vec<&str> = self.maps.iter().map(String::as_str).collect();
            format!("unknown map {name:?}; use one of {}", maps.join(", "))
        })
    }
}
