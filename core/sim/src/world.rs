//! The stages that see the whole world.

use std::sync::Arc;

use hindbrain_checks::IntegrationChecks;
use hindbrain_direction::{Direction, Queries, Recap};
use hindbrain_model::{Changes, Decision, EntityId, Rules, Slice};
use hindbrain_senses::Senses;
use serde::{Deserialize, Serialize};

use crate::{TickContext, surroundings::Surroundings};

/// What a match keeps between ticks, apart from its minds.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WorldState {
    surroundings: Surroundings,
    senses: Senses,
    checks: IntegrationChecks,
    direction: Direction,
}

impl WorldState {
    pub fn change(&mut self, changes: &Changes) {
        changes.pieces.iter().for_each(|pieces| self.surroundings.declare(pieces));
        changes.removed.iter().for_each(|&bot| self.senses.remove(bot));
        changes.bots.iter().for_each(|bot| self.senses.declare(bot));
        self.direction.change(changes);
    }

    /// Carries on from a checkpoint, which is not trusted, or from the default. `everything` is
    /// what the game has declared, and `recap` what it has been told since. Gives the bots whose
    /// minds must start afresh.
    pub fn resume(&mut self, rules: &Rules, everything: &Changes, recap: &Recap) -> Vec<EntityId> {
        self.surroundings.resume(everything.pieces.as_deref().unwrap_or_default());
        self.senses.resume(&everything.bots);
        if let Some(moment) = &recap.moment {
            self.senses.catch_up(moment, recap.bots.iter().map(|it| (it.bot, it.life)));
        }
        self.direction.resume(rules, everything, recap)
    }

    /// False while the ground lags behind the pieces, which a checkpoint cannot reproduce.
    pub fn is_settled(&self) -> bool {
        self.surroundings.is_settled()
    }

    /// Starts on the context's tick, and settles which bots are awake.
    pub fn begin(&mut self, rules: &Rules, context: &mut TickContext) {
        let TickContext { tick, plan, batch, is_blind, .. } = context;
        self.surroundings.complete(rules, tick);
        self.direction.begin(rules, tick);
        self.senses.begin(rules, tick, plan, &mut batch.percepts);
        *is_blind = false;
        batch.moment = tick.moment;
        batch.overlay = Arc::clone(&tick.overlay);
        batch.decisions.resize_with(batch.percepts.len(), Decision::default);
        batch.lacked_geometry = false;
        batch.was_rewound = false;
    }

    /// Lists the sight lines that matter, in `context.plan.batch`.
    pub fn plan_sight(&mut self, rules: &Rules, context: &mut TickContext, slice: Slice) {
        let TickContext { tick, plan, batch, .. } = context;
        self.senses.plan(rules, tick, plan, &mut batch.percepts, slice);
    }

    /// Turns the answers in `context.sight` into percepts.
    pub fn perceive(&mut self, rules: &Rules, context: &mut TickContext, slice: Slice) {
        let TickContext { tick, plan, sight, is_blind, batch, .. } = context;
        let sight = (!*is_blind).then_some(&*sight);
        self.senses.perceive(tick, plan, sight, &mut batch.percepts, slice);
        let bots = slice.of(batch.percepts.len());
        batch.percepts[bots].iter_mut().for_each(|it| self.direction.brief(rules, tick, it));
    }

    /// Takes note of the decisions, and leaves any queries in `context.check_inquiries`.
    pub fn finish(&mut self, rules: &Rules, context: &mut TickContext) {
        let TickContext {
            tick,
            plan,
            sight,
            is_blind,
            batch,
            check_inquiries,
            events,
            answers,
            ..
        } = context;
        self.direction.finish(rules, tick, batch, events);
        *answers = self.direction.queries.take_answers();
        let clock = self.direction.clock();
        self.direction.queries.fund(rules, clock);
        self.senses.finish(tick, plan, (!*is_blind).then_some(&*sight), &batch.decisions);
        *check_inquiries = self.checks.questions(rules, tick, &batch.decisions);
        if !check_inquiries.iter().all(|inquiry| inquiry.questions.is_sound()) {
            check_inquiries.clear();
        }
    }

    /// The game's own queries, which geometry answers between ticks.
    pub fn queries(&mut self) -> &mut Queries {
        &mut self.direction.queries
    }

    /// Runs the integration checks, once those queries have been answered or cleared.
    pub fn check(&mut self, rules: &Rules, context: &mut TickContext) {
        let TickContext { tick, batch, check_inquiries, findings, .. } = context;
        *findings = self.checks.examine(rules, tick, &batch.decisions, check_inquiries);
    }
}
