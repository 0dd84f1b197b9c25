//! The game's own queries: those that wait, and how many of them each tick has time for.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use hindbrain_model::{
    AnswerStatus, EntityId, GameAnswer, GameQuery, GroundQuery, Inquiry, QueryId, Question,
    Questions, RouteOutcome, Rules, Sightlines, TickBatch, Time, limits,
};
use serde::{Deserialize, Serialize};

/// The work that a second of game time pays for, in lines of sight.
const BUDGET_PER_S: f32 = 3200.0;
const GROUND_COST: f32 = 16.0;
const LONGEST_WAIT_S: Time = 30.0;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Queries {
    /// For geometry, each with when it was asked.
    waiting: VecDeque<(GameQuery, Time)>,
    /// For the minds: the bot, and the query.
    watched: BTreeSet<(EntityId, QueryId)>,
    /// For the next intents.
    answered: Vec<GameAnswer>,
    /// What is left of this tick's budget.
    budget: f32,
}

impl Queries {
    pub(crate) fn declare(&mut self, queries: &[GameQuery], clock: Time) {
        if queries.is_empty() {
            return;
        }
        let mut fresh: BTreeSet<_> = queries.iter().map(|query| query.id).collect();
        let waiting = self.waiting.iter().map(|(query, _)| query.id);
        for id in waiting.chain(self.answered.iter().map(|answer| answer.id)) {
            fresh.remove(&id);
        }
        for query in queries.iter().filter(|query| fresh.remove(&query.id)) {
            match query.question {
                _ if self.waiting.len() + self.watched.len() >= limits::REQUESTS => {
                    self.answered.push(busy(query.id));
                }
                Question::Knowledge(bot) => drop(self.watched.insert((bot, query.id))),
                _ => self.waiting.push_back((query.clone(), clock)),
            }
        }
    }

    /// Forgets those that the game has had the answers to. The rest are as the game now puts them,
    /// which has been validated.
    pub(crate) fn retain(&mut self, unanswered: &[GameQuery]) {
        let ids: BTreeMap<_, _> = unanswered.iter().map(|query| (query.id, query)).collect();
        self.waiting
            .retain_mut(|(query, _)| ids.get(&query.id).map(|it| query.clone_from(it)).is_some());
        self.watched.retain(|(_, id)| ids.contains_key(id));
        self.answered.retain(|answer| ids.contains_key(&answer.id));
    }

    pub(crate) fn watches(&self, bot: EntityId) -> bool {
        self.watched.range((bot, 0)..=(bot, QueryId::MAX)).next().is_some()
    }

    pub(crate) fn take_insights(&mut self, batch: &TickBatch) {
        while let Some((bot, id)) = self.watched.pop_first() {
            let index = batch.percepts.binary_search_by_key(&bot, |percept| percept.me.id);
            let insight = index.ok().and_then(|at| batch.decisions[at].report.insight.as_ref());
            self.answered.push(GameAnswer {
                id,
                status: insight.map_or(AnswerStatus::None, |_| AnswerStatus::Found),
                enemies: insight.map(|it| it.enemies.clone()).unwrap_or_default(),
                ..GameAnswer::default()
            });
        }
    }

    /// The answers that the game has yet to be given.
    pub fn take_answers(&mut self) -> Vec<GameAnswer> {
        std::mem::take(&mut self.answered)
    }

    /// Gives the queries one tick's budget.
    pub fn fund(&mut self, rules: &Rules, clock: Time) {
        // A debt is carried, so that a high tick rate buys no more.
        self.budget = self.budget.min(0.0) + BUDGET_PER_S / rules.tick_hz;
        while let Some((query, _)) = self.waiting.pop_front_if(|it| clock - it.1 > LONGEST_WAIT_S) {
            self.answered.push(busy(query.id));
        }
    }

    /// What to ask geometry next: about one path's worth. Nothing once the budget is spent.
    pub fn next_batch(&mut self) -> Vec<Inquiry> {
        let floor = (self.budget - GROUND_COST).max(0.0);
        let mut inquiries = Vec::new();
        for (query, _) in &self.waiting {
            if self.budget <= floor {
                break;
            }
            let mut questions =
                Questions { body: query.body, team: query.team, ..Default::default() };
            let asked = &mut questions.tactical;
            match &query.question {
                Question::Ground(ground) => asked.ground.push(ground.clone()),
                &Question::Sight { from, to } => {
                    asked.sightlines.push(Sightlines { eye: from, points: vec![to] });
                }
                Question::Knowledge(_) => {}
            }
            self.budget -= if asked.ground.is_empty() { 1.0 } else { GROUND_COST };
            inquiries.push(Inquiry { questions, ..Inquiry::default() });
        }
        inquiries
    }

    /// Takes geometry's answers to that batch. A query that it could not answer yet goes to the
    /// back, and nothing more is asked in this tick.
    pub fn accept(&mut self, inquiries: &[Inquiry]) {
        for Inquiry { answers, .. } in inquiries {
            let Some((query, asked_at)) = self.waiting.pop_front() else { return };
            match answer(&query, answers) {
                Some(answer) => self.answered.push(answer),
                None => {
                    self.waiting.push_back((query, asked_at));
                    self.budget = self.budget.min(0.0);
                }
            }
        }
    }
}

fn busy(id: QueryId) -> GameAnswer {
    GameAnswer { id, status: AnswerStatus::Busy, ..GameAnswer::default() }
}

fn answer(query: &GameQuery, answers: &hindbrain_model::Answers) -> Option<GameAnswer> {
    let nothing = GameAnswer { id: query.id, ..GameAnswer::default() };
    let Question::Ground(asked) = &query.question else {
        let is_clear = *answers.tactical.sightlines.first()?.first()?;
        let status = if is_clear { AnswerStatus::Found } else { AnswerStatus::None };
        return Some(GameAnswer { status, ..nothing });
    };
    let route = answers.tactical.ground.first().filter(|route| !route.is_provisional)?;
    let status = match route.outcome {
        RouteOutcome::Complete => AnswerStatus::Found,
        RouteOutcome::Partial => AnswerStatus::Partial,
        RouteOutcome::NotFound | RouteOutcome::OutOfBounds => return Some(nothing),
    };
    let corners = route.corners.iter().filter(|_| matches!(asked, GroundQuery::Path { .. }));
    let corners = corners.map(|corner| corner.at).collect();
    Some(GameAnswer { status, point: route.end(), corners, length: route.length, ..nothing })
}
