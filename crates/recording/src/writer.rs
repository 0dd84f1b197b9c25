//! Writing matches to disk, on a thread of its own and within a budget.

use std::{
    cell::Cell,
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
    thread::{self, JoinHandle},
};

use hindbrain_ops::metrics::METRICS;
use hindbrain_world::Recorder;
use tokio::{sync::mpsc, task::LocalSet};

use crate::{Record, file};

type Records = mpsc::Receiver<Arc<Record>>;

/// Writes each match to a file. Dropping it waits until all are written, so end the matches first.
pub struct FileRecorder {
    matches: Option<mpsc::UnboundedSender<Records>>,
    thread: Option<JoinHandle<()>>,
}

impl FileRecorder {
    /// The first match replaces `path`, and later ones get `-2`, `-3` and so on after its stem. If
    /// `path` is a folder, they are `match.hbrec`, `match-2.hbrec` and so on in there. No file but
    /// `path` itself is ever replaced. All of them together take no more than `budget_bytes`.
    pub fn start(path: &Path, budget_bytes: u64) -> io::Result<Self> {
        // Made now, so that a path that cannot be written is an error at the start.
        let (pattern, mut number) =
            (if path.is_dir() { path.join("match.hbrec") } else { path.to_owned() }, 0);
        let mut first = Some(if path.is_dir() {
            create_next(&pattern, &mut number)?
        } else {
            (File::create(path)?, pattern.clone())
        });

        let (matches, mut opened) = mpsc::unbounded_channel::<Records>();
        let runtime = tokio::runtime::Builder::new_current_thread().build()?;
        let thread =
            thread::Builder::new().name("hindbrain-record".to_owned()).spawn(move || {
                let (tasks, budget) = (LocalSet::new(), Rc::new(Cell::new(budget_bytes)));
                runtime.block_on(tasks.run_until(async {
                    while let Some(records) = opened.recv().await {
                        let has_room =
                            || if budget.get() > 0 { Ok(()) } else { Err(budget_spent()) };
                        let file = has_room().and_then(|()| {
                            first.take().map_or_else(|| create_next(&pattern, &mut number), Ok)
                        });
                        let budget = Rc::clone(&budget);
                        tasks.spawn_local(async move {
                            if let Err(error) = async { write(file?, records, &budget).await }.await
                            {
                                METRICS.recordings_cut.inc();
                                tracing::warn!(%error, "a recording ends here");
                            }
                        });
                    }
                }));
                runtime.block_on(tasks);
                if let Some((_, unused)) = first {
                    let _ = std::fs::remove_file(unused);
                }
            })?;
        Ok(Self { matches: Some(matches), thread: Some(thread) })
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

/// The next file named after `pattern` that does not exist yet.
fn create_next(pattern: &Path, number: &mut u64) -> io::Result<(File, PathBuf)> {
    loop {
        *number += 1;
        let mut name = pattern.file_stem().unwrap_or_default().to_owned();
        name.push(if *number == 1 { String::new() } else { format!("-{number}") });
        let path = pattern
            .with_file_name(name)
            .with_added_extension(pattern.extension().unwrap_or_default());
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => return Ok((created?, path)),
        }
    }
}

fn budget_spent() -> io::Error {
    io::Error::other("the disk budget for recordings is spent")
}

async fn write(
    (file, path): (File, PathBuf),
    mut records: Records,
    budget: &Cell<u64>,
) -> io::Result<()> {
    tracing::info!(?path, "recording a match");
    let mut file = BufWriter::new(file);
    let mut bytes = file::header();
    while let Some(record) = records.recv().await {
        bytes.extend(file::frame(&record));
        budget
            .replace(budget.get().saturating_sub(bytes.len() as u64))
            .checked_sub(bytes.len() as u64)
            .ok_or_else(budget_spent)?;
        file.write_all(&std::mem::take(&mut bytes))?;
        // So that a crash loses only the ticks that were still queued.
        if records.is_empty() {
            file.flush()?;
        }
    }
    file.flush()
}
