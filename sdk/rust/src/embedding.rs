//! How to run matches inside the game's own process.

use std::{path::PathBuf, sync::Arc};

use hindbrain_embedded::Resources;
use hindbrain_library::{Cache, Library};
use hindbrain_mind::{
    StockMind,
    custom::{CustomMind, Embodied},
    toolkit::ActionTable,
};
use hindbrain_recorder::{DEFAULT_BUDGET_MB, FileRecorder};

use crate::Error;

/// How to run matches with no socket and no service. Give it to [`Match::open_embedded`].
///
/// Matches that are opened with one of these, or with its clones, share their baked levels.
///
/// [`Match::open_embedded`]: crate::Match::open_embedded
#[derive(Clone, Default)]
pub struct Embedding {
    resources: Resources,
    pub(crate) has_worker: bool,
    recording: Option<PathBuf>,
    budget_mb: Option<u32>,
}

impl Embedding {
    /// Runs each match on a thread of its own, named `hindbrain-embedded`, so that `send` never
    /// waits. By default a tick is worked out within `send` or `step`, on the caller's thread.
    #[must_use]
    pub fn on_worker(self) -> Self {
        Self { has_worker: true, ..self }
    }

    /// Keeps baked navmeshes in this folder. By default none is kept on disk.
    #[must_use]
    pub fn with_cache(mut self, folder: PathBuf) -> Self {
        self.resources.library = Library::new(Cache(Some(folder)));
        self
    }

    /// Records each match to this file, moving aside any that is there, or to a new file in this
    /// folder. The file is whole once the match has been dropped.
    #[must_use]
    pub fn with_recording(self, path: PathBuf) -> Self {
        Self { recording: Some(path), ..self }
    }

    /// Stops recording once the recordings at that path take this much. By default, 1024.
    #[must_use]
    pub fn with_recording_budget_mb(self, megabytes: u32) -> Self {
        Self { budget_mb: Some(megabytes), ..self }
    }

    /// Adds a mind that `Bot.mind` can name. `make` is called for each life of each bot.
    #[must_use]
    pub fn with_mind<M: CustomMind + Send + 'static>(
        mut self,
        name: &str,
        make: impl Fn() -> M + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(make);
        self.resources.minds.add(name, move || Box::new(Embodied::new(Arc::clone(&make) as _)));
        self
    }

    /// Adds the stock mind with these actions, under a name for `Bot.mind`. With the empty name,
    /// it is the mind of every bot that names none.
    #[must_use]
    pub fn with_actions(mut self, name: &str, table: ActionTable) -> Self {
        let table = Arc::new(table);
        self.resources.minds.add(name, move || Box::new(StockMind::new(Arc::clone(&table))));
        self
    }

    pub(crate) fn resources(&self) -> Result<Resources, Error> {
        let mut resources = self.resources.clone();
        if let Some(path) = &self.recording {
            let budget = u64::from(self.budget_mb.unwrap_or(DEFAULT_BUDGET_MB)) * 1_000_000;
            let recorder = FileRecorder::start(path, budget)
                .map_err(|error| Error::NotOpened(format!("cannot record to {path:?}: {error}")))?;
            resources.recorders.push(Arc::new(recorder));
        }
        Ok(resources)
    }
}
