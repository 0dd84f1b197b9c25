//! All the stages in one place, called in order.

use std::{collections::BTreeMap, sync::Arc};

use hindbrain_model::{
    Changes, Decision, EntityId, Footprint, Inquiry, Percept, Slice, Snapshots, TickBatch,
};
use hindbrain_spatial::Search;

use crate::{Bot, Geometry, Minds, SendMind, TickContext, TickInfo, WorldState};

/// A bot, and where its mind was after its last stage.
type Seat = (Bot<SendMind>, Footprint);

/// One match.
pub struct Sim {
    pub geometry: Geometry,
    world: WorldState,
    minds: Minds<SendMind>,
    bots: BTreeMap<EntityId, Seat>,
    info: TickInfo,
    search: Search,
}

impl Sim {
    /// `world` has been told of `everything`. The bots go on from any `snapshots` of them.
    pub fn new(
        geometry: Geometry,
        minds: Minds<SendMind>,
        world: WorldState,
        everything: Changes,
        snapshots: &Snapshots,
    ) -> Self {
        let mut sim = Self {
            geometry,
            world,
            minds,
            bots: BTreeMap::new(),
            info: TickInfo::default(),
            search: Search::default(),
        };
        sim.change_minds(everything);
        sim.info.timeline.last = snapshots.last;
        for snapshot in &snapshots.bots {
            if let Some((bot, _)) = sim.bots.get_mut(&snapshot.bot) {
                bot.restore(snapshot, &sim.info.timeline);
            }
        }
        sim
    }

    pub fn change(&mut self, changes: Changes) {
        self.world.change(&changes);
        self.change_minds(changes);
    }

    fn change_minds(&mut self, changes: Changes) {
        if let Some(rules) = changes.rules {
            self.info.rules = rules;
        }
        changes.removed.iter().for_each(|id| drop(self.bots.remove(id)));
        for spec in changes.bots {
            match self.bots.get_mut(&spec.id) {
                Some((bot, _)) => bot.redeclare(spec),
                None => {
                    drop(self.bots.insert(
                        spec.id,
                        (Bot::new(spec, self.minds.clone()), Footprint::default()),
                    ))
                }
            }
        }
    }

    /// All that a checkpoint holds of it.
    pub fn save(&self) -> (&WorldState, Snapshots) {
        let bots =
            self.bots.values().filter_map(|(bot, _)| bot.save(&self.info.timeline)).collect();
        (&self.world, Snapshots { last: self.info.timeline.last, bots })
    }

    /// Answers `context.tick`, with a decision for each bot in `context.batch`.
    pub fn step(&mut self, context: &mut TickContext) {
        self.step_in_slices(context, usize::MAX, || {});
    }

    /// The same, with a call to `pause` after every `most` bots of every stage.
    pub fn step_in_slices(
        &mut self,
        context: &mut TickContext,
        most: usize,
        mut pause: impl FnMut(),
    ) {
        let Self { geometry, world, bots, info, search, .. } = self;
        world.begin(&info.rules, context);
        geometry.set_overlay(&context.tick.overlay);
        info.overlay = Arc::clone(&context.tick.overlay);
        info.timeline.advance(context.tick.moment);
        let awake = context.bots();
        context.inquiries.resize_with(awake, Inquiry::default);

        let mut stage = |run: &mut dyn FnMut(&mut TickContext, Slice)| {
            for slice in Slice::split(awake, most) {
                run(context, slice);
                pause();
            }
        };
        stage(&mut |context, slice| world.plan_sight(&info.rules, context, slice));
        stage(&mut |context, slice| geometry.look(&context.plan.batch, &mut context.sight, slice));
        stage(&mut |context, slice| world.perceive(&info.rules, context, slice));
        stage(&mut |context, slice| for_bots(bots, context, slice, info, true, Bot::decide));
        stage(&mut |context, slice| geometry.answer(search, &mut context.inquiries, slice));
        stage(&mut |context, slice| {
            for_bots(bots, context, slice, info, false, |bot, info, percept, inquiry, decision| {
                if !inquiry.questions.is_empty() {
                    bot.act(info, percept, inquiry, decision);
                }
            });
        });

        world.finish(&info.rules, context);
        geometry.answer(search, &mut context.check_inquiries, Slice::ALL);
        world.check(&info.rules, context);
    }

    /// Works on the game's own queries, as far as the last tick's budget goes.
    pub fn answer_queries(&mut self) {
        let queries = self.world.queries();
        while let mut batch = queries.next_batch()
            && !batch.is_empty()
        {
            self.geometry.answer(&mut self.search, &mut batch, Slice::ALL);
            queries.accept(&batch);
        }
    }
}

fn for_bots(
    bots: &mut BTreeMap<EntityId, Seat>,
    TickContext { batch: TickBatch { percepts, decisions, .. }, inquiries, .. }: &mut TickContext,
    slice: Slice,
    info: &TickInfo,
    are_cold: bool,
    stage: impl Fn(&mut Bot<SendMind>, &TickInfo, &Percept, &mut Inquiry, &mut Decision),
) {
    for index in slice.of(percepts.len()) {
        let next = percepts.get(index + 1).filter(|_| are_cold).and_then(|it| bots.get(&it.me.id));
        next.iter().for_each(|(_, footprint)| footprint.prefetch());
        if let Some((bot, footprint)) = bots.get_mut(&percepts[index].me.id) {
            stage(bot, info, &percepts[index], &mut inquiries[index], &mut decisions[index]);
            if !are_cold {
                *footprint = bot.footprint();
            }
        }
    }
}
