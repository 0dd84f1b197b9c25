//! Writing matches to disk, on a thread of its own and within a budget.

use std::{
    cell::RefCell,
    collections::BTreeSet,
    io::{self, Write},
    path::Path,
    rc::Rc,
    sync::Arc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use hindbrain_metrics::METRICS;
use hindbrain_proto::recording::v1::record::Event;
use tokio::{sync::mpsc, task::LocalSet};

use crate::{Record, Recorder, file::Encoder, folder::Folder};

/// What the recordings at one path may take, unless the user says otherwise.
pub const DEFAULT_BUDGET_MB: u32 = 1024;
/// How often the folder is measured, to notice other writers and files that were cleared away.
const MEASURE_EVERY: Duration = Duration::from_secs(1);
/// With less room than this, a recording would end within moments.
const USEFUL_BYTES: u64 = 100_000;

type Records = mpsc::Receiver<Arc<Record>>;

/// Writes each match to a file. Dropping it waits until all are written, so end the matches first.
pub struct FileRecorder {
    matches: Option<mpsc::UnboundedSender<Records>>,
    thread: Option<JoinHandle<()>>,
    had_room: bool,
}

/// A folder, and how much more may go in it.
struct Disk {
    folder: Folder,
    budget_bytes: u64,
    used_bytes: u64,
    measured_at: Instant,
}

impl Disk {
    fn reserve(&mut self, bytes: usize) -> io::Result<()> {
        if self.measured_at.elapsed() >= MEASURE_EVERY {
            self.used_bytes = self.folder.bytes_used()?;
            self.measured_at = Instant::now();
        }
        if self.used_bytes + bytes as u64 > self.budget_bytes {
            return Err(io::Error::other("the disk budget for recordings is spent"));
        }
        self.used_bytes += bytes as u64;
        Ok(())
    }
}

impl FileRecorder {
    /// The first match goes to `path`, and later ones get `-2`, `-3` and so on after its stem. A
    /// file that is at `path` when that match opens is moved aside. If `path` is a folder, they are
    /// `match.hbrec`, `match-2.hbrec` and so on in there. With those that are there already, they
    /// take no more than `budget_bytes`.
    pub fn start(path: &Path, budget_bytes: u64) -> io::Result<Self> {
        let folder = Folder::new(path)?;
        let used_bytes = folder.bytes_used()?;
        let disk = Disk { folder, budget_bytes, used_bytes, measured_at: Instant::now() };
        let (matches, mut opened) = mpsc::unbounded_channel::<Records>();
        let runtime = tokio::runtime::Builder::new_current_thread().build()?;
        let run = move || {
            let (tasks, disk) = (LocalSet::new(), Rc::new(RefCell::new(disk)));
            runtime.block_on(tasks.run_until(async {
                while let Some(records) = opened.recv().await {
                    let disk = Rc::clone(&disk);
                    tasks.spawn_local(async move {
                        if let Err(error) = write(records, &disk).await {
                            METRICS.recordings_cut.inc();
                            tracing::warn!(%error, "a recording ends here");
                        }
                    });
                }
            }));
            runtime.block_on(tasks);
        };
        let thread = thread::Builder::new().name("hindbrain-record".to_owned()).spawn(run)?;
        let had_room = used_bytes + USEFUL_BYTES <= budget_bytes;
        Ok(Self { matches: Some(matches), thread: Some(thread), had_room })
    }

    /// Whether the recordings that were there at the start left room for another.
    pub fn had_room(&self) -> bool {
        self.had_room
    }
}

impl Recorder for FileRecorder {
    fn record(&self, records: Records) {
        // Each entry is an open match, so the queue is no longer than they are many.
        let _ = self.matches.as_ref().map(|matches| matches.send(records));
    }
}

impl Drop for FileRecorder {
    fn drop(&mut self) {
        drop(self.matches.take());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Unbuffered, so that a crash loses only the ticks that were still queued.
async fn write(mut records: Records, disk: &RefCell<Disk>) -> io::Result<()> {
    let mut encoder = Encoder::new()?;
    let mut file = None;
    // No file is made, or moved aside, unless there is room for the whole level.
    let mut pending = Vec::new();
    let mut chunks_due = 0;
    while let Some(record) = records.recv().await {
        pending.extend(encoder.encode(&record)?);
        match &record.event {
            Some(Event::Start(start)) => {
                let names = start.open.iter().flat_map(|open| &open.level);
                chunks_due = names.collect::<BTreeSet<_>>().len();
            }
            _ => chunks_due = chunks_due.saturating_sub(1),
        }
        if chunks_due > 0 {
            continue;
        }
        let disk = &mut *disk.borrow_mut();
        disk.reserve(pending.len())?;
        let file = match &mut file {
            Some(file) => file,
            None => {
                let (created, path) = disk.folder.create()?;
                tracing::info!(?path, "recording a match");
                file.insert(created)
            }
        };
        file.write_all(&std::mem::take(&mut pending))?;
    }
    Ok(())
}
