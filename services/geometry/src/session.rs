//! Answering one match's questions in this process.

use std::{
    cell::{Cell, RefCell},
    sync::Arc,
};

use hindbrain_library::{Bakes, Library};
use hindbrain_model::{
    Flaw, Inquiry, KindId, Overlay, Questions, SightAnswers, SightBatch, Walker,
};
use hindbrain_ops::{Booking, interleave, metrics::METRICS, stage, trace};
use hindbrain_spatial::Search;
use hindbrain_wire::LevelSource;
use tonic::Status;

use crate::{Geometry, GeometrySession};

thread_local! {
    static SEARCH: RefCell<Search> = RefCell::default();
}

pub struct Session {
    bakes: Bakes,
    geometry: hindbrain_sim::Geometry,
}

impl Geometry for Library {
    type Session = Session;

    async fn open(&self, level: &LevelSource, booking: Booking) -> Result<Session, Status> {
        let bakes = Library::open(self, level).await?;
        Ok(Session { geometry: bakes.geometry(booking.lockstep), bakes })
    }
}

/// Adds to the query counters, from this one on.
fn count<const KINDS: usize>(first: usize, queries: [usize; KINDS]) {
    for (counter, queries) in
        METRICS.queries[first..].iter().zip(queries).filter(|&(_, queries)| queries > 0)
    {
        counter.inc_by(queries as u64);
    }
}

impl GeometrySession for Session {
    async fn prepare(
        &mut self,
        walkers: &[(KindId, Walker)],
        wait: bool,
        baked: &Cell<f32>,
    ) -> Result<Vec<Flaw>, Status> {
        self.bakes.start(walkers, &mut self.geometry);
        if wait { self.bakes.wait(|done| baked.set(done)).await } else { Ok(Vec::new()) }
    }

    async fn look(
        &mut self,
        overlay: &Arc<Overlay>,
        batch: &SightBatch,
        answers: &mut SightAnswers,
    ) -> Result<(), Status> {
        let _span = stage!(
            "geometry.look",
            looks = trace::number(batch.looks.len()),
            lines = trace::number(batch.lines.len())
        );
        count(0, [batch.looks.len(), batch.lines.len()]);
        self.geometry.set_overlay(overlay);
        interleave(batch.viewers.len(), |slice| self.geometry.look(batch, answers, slice)).await;
        Ok(())
    }

    async fn answer(
        &mut self,
        overlay: &Arc<Overlay>,
        inquiries: &mut [Inquiry],
    ) -> Result<(), Status> {
        let _span = stage!("geometry.answer", bots = trace::number(inquiries.len()));
        let total = |each: fn(&Questions) -> usize| {
            inquiries.iter().map(|inquiry| each(&inquiry.questions)).sum()
        };
        count(
            2,
            [
                total(|asked| asked.traces.len()),
                total(|asked| asked.surface_moves.len()),
                total(|asked| asked.routes.len()),
                total(|asked| asked.surveys.len()),
                total(|asked| asked.tactical.positions.len()),
                total(|asked| asked.tactical.spreads.len()),
                total(|asked| asked.tactical.sightlines.len()),
                total(|asked| asked.tactical.ways_in.len()),
                total(|asked| asked.tactical.throws.len()),
            ],
        );
        self.bakes.deliver(&mut self.geometry);
        self.geometry.set_overlay(overlay);
        while let Some(rebake) = self.geometry.advance(inquiries) {
            let waited = tokio::task::spawn_blocking(move || rebake.run()).await;
            waited.map_err(|_| Status::internal("baking part of the level failed"))?;
        }
        interleave(inquiries.len(), |slice| {
            SEARCH.with_borrow_mut(|search| self.geometry.answer(search, inquiries, slice));
        })
        .await;
        self.bakes.start_rebakes(&mut self.geometry);
        Ok(())
    }
}
