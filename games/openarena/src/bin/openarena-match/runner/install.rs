//! Finding the game, the module and the service.

use std::{
    collections::BTreeMap,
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
    /// Each with its pk3 file.
    pub maps: BTreeMap<String, PathBuf>,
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

        let files = fs::read_dir(&archives)?.map(|file| Ok(file?.path()));
        let mut pk3_files = files.collect::<Result<Vec<_>>>()?;
        pk3_files.retain(|path| path.extension().is_some_and(|extension| extension == "pk3"));
        // The game takes a map from the file that sorts last.
        pk3_files.sort();
        let mut maps = BTreeMap::new();
        for path in &pk3_files {
            maps.extend(hindbrain_level::maps_in(path)?.into_iter().map(|map| (map, path.clone())));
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

    pub fn find_maps(&self, names: &[String]) -> Result<Vec<String>> {
        match names {
            [all] if all == "all" => Ok(self.maps.keys().cloned().collect()),
            _ => names.iter().map(|name| self.find_map(name)).collect(),
        }
    }

    pub fn find_map(&self, name: &str) -> Result<String> {
        ensure!(
            !name.eq_ignore_ascii_case(UNPLAYABLE),
            "OpenArena's own bots cannot play {UNPLAYABLE}, which has no .aas file; use another map"
        );
        self.maps.keys().find(|map| map.eq_ignore_ascii_case(name)).cloned().with_context(|| {
            let maps: Vec<&str> = self.maps.keys().map(String::as_str).collect();
            format!("unknown map {name:?}; use one of {}", maps.join(", "))
        })
    }
}
