//! Handing a match's history to whoever is recording or watching it.

use std::sync::Arc;

use bytes::Bytes;
use hindbrain_metrics::METRICS;
use hindbrain_proto::{
    recording::v1::{End, Record, Start, record::Event},
    v1::Open,
};
use tokio::sync::mpsc::{self, error::TrySendError};

/// Records that may wait for one listener: some seconds of play, and a large level's chunks.
const BACKLOG: usize = 2048;

/// Something that wants matches' records.
pub trait Recorder: Send + Sync + 'static {
    /// A match has opened. This must not block. Dropping `records` declines the rest of them.
    fn record(&self, records: mpsc::Receiver<Arc<Record>>);
}

/// A queue, and a place in it that is kept for the end.
type Listener = (mpsc::Sender<Arc<Record>>, mpsc::OwnedPermit<Arc<Record>>);

/// One match's listeners.
#[derive(Default)]
pub struct Recordings {
    listeners: Vec<Listener>,
    /// A lockstep match waits for a slow listener. A real-time one cuts it off.
    waits: bool,
}

impl Drop for Recordings {
    fn drop(&mut self) {
        let end = Arc::new(Record { event: Some(Event::End(End {})) });
        self.listeners
            .drain(..)
            .for_each(|(_, last_place)| drop(last_place.send(Arc::clone(&end))));
    }
}

impl Recordings {
    /// Tells each recorder of a match that has opened on these chunks.
    pub async fn open(recorders: &[Arc<dyn Recorder>], open: Open, chunks: Vec<Bytes>) -> Self {
        let listen = |recorder: &Arc<dyn Recorder>| {
            let (sender, receiver) = mpsc::channel(BACKLOG);
            recorder.record(receiver);
            Some((sender.clone(), sender.try_reserve_owned().ok()?))
        };
        let waits = open.settings.as_ref().is_some_and(|settings| settings.lockstep);
        let mut recordings =
            Self { listeners: recorders.iter().filter_map(listen).collect(), waits };
        let version = env!("CARGO_PKG_VERSION").to_owned();
        recordings
            .write(|| Event::Start(Start { version, open: Some(open), has_minds: true }))
            .await;
        for chunk in chunks {
            recordings.write(|| Event::Chunk(chunk)).await;
        }
        recordings
    }

    pub fn is_running(&self) -> bool {
        !self.listeners.is_empty()
    }

    pub async fn write(&mut self, event: impl FnOnce() -> Event) {
        if !self.is_running() {
            return;
        }
        let record = Arc::new(Record { event: Some(event()) });
        for (listener, last_place) in std::mem::take(&mut self.listeners) {
            let is_kept = match listener.try_send(Arc::clone(&record)) {
                Err(TrySendError::Full(record)) if self.waits => {
                    listener.send(record).await.is_ok()
                }
                Err(TrySendError::Full(_)) => {
                    METRICS.recordings_cut.inc();
                    tracing::warn!("the recording fell behind the match, and ends here");
                    false
                }
                outcome => outcome.is_ok(),
            };
            self.listeners.extend(is_kept.then_some((listener, last_place)));
        }
    }
}
