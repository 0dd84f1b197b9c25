//! Playing one match's records into its entry, on a thread of its own.

use std::{
    io,
    sync::{Arc, mpsc::SyncSender},
    thread,
};

use hindbrain_ops::lock;
use hindbrain_recording::{Error, Playback, Record, ReplayOptions, WorldState, frame::Frame};

use crate::{clock::Clock, level::Drawing, registry::SharedEntry, snapshot::Camera};

type Opened = SyncSender<Result<(), Error>>;

struct Feed {
    entry: SharedEntry,
    camera: Camera,
    clock: Clock,
    /// Told once, when the level has been read or cannot be.
    opened: Option<Opened>,
}

pub fn spawn(
    records: impl Iterator<Item = Result<Arc<Record>, Error>> + Send + 'static,
    entry: SharedEntry,
    options: ReplayOptions,
    opened: Option<Opened>,
) -> io::Result<()> {
    let mut feed = Feed { entry, camera: Camera::default(), clock: Clock::default(), opened };
    let run = move || {
        if let Err(error) = feed.play(records, options) {
            lock(&feed.entry).label.problem = Some(error.to_string());
            feed.report(Err(error));
        }
    };
    thread::Builder::new().name("hindbrain-inspect".to_owned()).spawn(run).map(drop)
}

impl Feed {
    fn play(
        &mut self,
        records: impl Iterator<Item = Result<Arc<Record>, Error>>,
        options: ReplayOptions,
    ) -> Result<(), Error> {
        let cache = options.cache.clone();
        let mut playback = Playback::new(options);
        let mut drawn_with_navmesh = None;
        for record in records {
            if let Some((frame, world)) = playback.feed(&*record?)?.zip(playback.world()) {
                self.keep(&frame, world);
            } else if let Ok((source, declared)) = playback.opened() {
                // A game may declare its first body after the match opens.
                let walker = declared.rules().walkers().first().map(|&(_, walker)| walker);
                if drawn_with_navmesh.replace(walker.is_some()) != Some(walker.is_some()) {
                    let level = Drawing::baked(&source.name, playback.level(), walker, &cache);
                    self.show(&playback, level);
                }
            }
        }
        lock(&self.entry).label.cut_short = !playback.has_ended();
        playback.opened().map(drop)
    }

    fn show(&mut self, playback: &Playback, level: Drawing) {
        let settings = playback.start().open.as_ref().and_then(|open| open.settings.as_ref());
        let mut entry = lock(&self.entry);
        entry.label.name = settings.map(|settings| settings.name.clone()).unwrap_or_default();
        entry.label.level_revision += 1;
        entry.level = Some(level);
        drop(entry);
        self.report(Ok(()));
    }

    fn keep(&mut self, frame: &Frame, world: &Arc<WorldState>) {
        let place = self.clock.place(frame.t);
        self.camera.listen(frame);
        let is_wanted = lock(&self.entry).frames.wants_next();
        let kept = is_wanted.then(|| self.camera.snapshot(frame, world, place));
        let mut entry = lock(&self.entry);
        entry.frames.offer(place, kept);
        entry.lanes.add(frame, place);
        if let Some((start, _)) = entry.frames.range() {
            entry.lanes.forget_before(start);
        }
    }

    fn report(&mut self, outcome: Result<(), Error>) {
        let _ = self.opened.take().map(|opened| opened.send(outcome));
    }
}

/// However the thread ends, or fails to start, its place in the registry can be taken.
impl Drop for Feed {
    fn drop(&mut self) {
        lock(&self.entry).label.ended = true;
    }
}
