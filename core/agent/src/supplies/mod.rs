//! Which item is worth fetching: by need, by distance, and by when it should be back.

mod stock;
mod worth;

use glam::Vec3;
use hindbrain_model::{
    Answers, Bulletin, Contact, Distances, Handle, Questions, Relation, Survey, Task, Time,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{
    locomotion::{Leash, LinkRecord},
    odds::Odds,
    situation::Situation,
    squad::Squad,
};
use stock::{Knowledge, Stock};

/// The way to each item is measured again after this long, or after moving this far.
const SURVEY_S: f32 = 3.0;
const SURVEY_M: f32 = 16.0;
const RECONSIDER_S: f32 = 0.4;
/// An enemy this near to an item makes it a risk.
const GUARDED_M: f32 = 10.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Supplies {
    stock: Stock,
    surveyed: Option<(Vec3, Time)>,
    question: Option<Handle<Survey>>,
    considered_at: Option<Time>,
    best: Option<Bargain>,
}

/// An item that is worth fetching.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bargain {
    /// Its spot's id, or for one that was dropped a number that no spot has.
    pub spot: u32,
    pub position: Vec3,
    /// Points of health, or their like, gained for each second spent.
    pub rate: f32,
    /// How long it should take to get there.
    pub seconds: f32,
}

/// What else bears on the choice.
pub(crate) struct Outlook<'a> {
    pub leash: Option<Leash>,
    pub heading_for: Option<u32>,
    pub squad: &'a Squad,
    pub odds: &'a Odds,
}

impl Supplies {
    /// What is still known in the next life.
    pub fn outliving(&self) -> Self {
        Self { stock: self.stock.clone(), ..Self::default() }
    }

    pub fn best(&self) -> Option<Bargain> {
        self.best
    }

    /// Whether the bot believes that a spot will be empty for longer than it would wait.
    pub fn is_gone(&self, situation: &Situation, spot: u32, seconds_away: f32) -> bool {
        let latest = situation.after(seconds_away + situation.tuning.item_wait_s);
        self.stock.get(spot).is_none_or(|known| known.back_at.is_some_and(|it| it > latest))
    }

    /// Whether a spot was empty when last seen.
    pub fn is_awaited(&self, spot: u32) -> bool {
        self.stock.get(spot).is_some_and(|known| known.back_at.is_some())
    }

    /// Leaves a spot alone for a while, and twice as long each time.
    pub fn shun(&mut self, situation: &Situation, spot: u32, seconds: f32) {
        for known in self.stock.items.iter_mut().filter(|known| known.spot.id == spot) {
            known.failures =
                if seconds > 0.0 { (known.failures + 1).min(6) } else { known.failures };
            known.shunned_until =
                Some(situation.after(seconds * (1 << known.failures.saturating_sub(1)) as f32));
        }
        (self.best, self.considered_at) = (None, None);
    }

    /// Adds its claim, and the spots that it has found empty since it last spoke.
    pub fn report(&mut self, heading_for: Option<u32>, bulletin: &mut Bulletin) {
        let claimed = self.best.filter(|best| Some(best.spot) == heading_for);
        bulletin.item = claimed.map(|best| (best.spot, best.rate));
        bulletin.empty_spots = self.stock.untold.drain(..).collect();
    }

    pub fn update(&mut self, situation: &Situation, outlook: &Outlook) {
        if situation.profile.item_sense == 0.0 {
            self.best = None;
            return;
        }
        let is_due = !situation.is_within(RECONSIDER_S, self.considered_at);
        if self.stock.update(situation, is_due) {
            self.surveyed = self.surveyed.map(|(place, _)| (place, Time::MIN));
        }
        if self.surveyed.is_some() && is_due {
            self.considered_at = Some(situation.now);
            self.best = self.choose(situation, outlook);
        }
    }

    fn choose(&self, situation: &Situation, outlook: &Outlook) -> Option<Bargain> {
        let (surveyed_from, _) = self.surveyed?;
        let (tuning, firepower) = (situation.tuning, worth::firepower(situation));
        let speed = situation.me.top_speed.max(0.1);
        let anchor = outlook.squad.anchor(situation).filter(|_| situation.order.task == Task::Roam);
        let mut best_rate = 0.0;
        // Many spots hold the same kind.
        let mut values = SmallVec::<[(u32, f32); 32]>::new();
        let bargain = |known: &Knowledge| {
            let (spot, position) = (known.spot.id, known.spot.position);
            let is_allowed = known.shunned_until.is_none_or(|until| situation.now >= until)
                && known.distance < Distances::UNREACHABLE
                && outlook.leash.is_none_or(|leash| leash.allows(position))
                && situation.order.bounds.is_none_or(|it| it.grown(Vec3::Y).contains(position));
            let item = situation.rules.item(known.spot.kind).filter(|_| is_allowed)?;
            let judged = values.iter().find(|it| it.0 == known.spot.kind).map(|it| it.1);
            let value = judged.unwrap_or_else(|| worth::value(situation, item, firepower));
            values.extend(judged.is_none().then_some((known.spot.kind, value)));
            (value > 0.0).then_some(())?;
            // Allow for the ground covered since the survey.
            let covered = position.distance(surveyed_from) - position.distance(situation.feet());
            let travel_s = (known.distance - covered).max(0.0) / speed;
            let wait_s =
                known.back_at.map_or(0.0, |it| (it - situation.now) as f32 - travel_s).max(0.0);
            let is_chosen = outlook.heading_for == Some(spot);
            let age = known.present_at.map_or(f32::MAX, |seen| situation.since(seen));
            let usual = known.usual_chance(situation);
            let chance = usual + (1.0 - usual) * libm::expf(-(age + travel_s) / tuning.item_news_s);
            let apart_m = anchor.map_or(0.0, |it| it.distance(position) - tuning.squad_spread_m);
            let apart_s = tuning.item_apart * apart_m.max(0.0) / speed;
            let rate = value
                * situation.profile.item_sense
                * chance
                * if is_chosen { tuning.item_loyalty } else { 1.0 }
                / (travel_s + wait_s + apart_s + tuning.item_overhead_s);
            // Rivalry is dear to work out, and seldom makes an item better.
            (rate * tuning.item_contested.max(1.0) >= best_rate).then_some(())?;
            let rate = rate * rivalry(situation, outlook, known, rate);
            let is_soon = wait_s <= tuning.item_wait_s * if is_chosen { 1.0 } else { 0.5 };
            (is_soon && rate > 0.0 && rate >= best_rate).then(|| {
                best_rate = rate;
                Bargain { spot, position, rate, seconds: travel_s }
            })
        };
        self.stock.items.iter().filter_map(bargain).last()
    }

    pub fn ask(&mut self, situation: &Situation, links: &LinkRecord, questions: &mut Questions) {
        let is_fresh = |(from, when): (Vec3, Time)| {
            situation.since(when) < SURVEY_S && from.distance(situation.feet()) < SURVEY_M
        };
        self.question = None;
        if !self.stock.items.is_empty()
            && situation.order.lets_bot_leave()
            && !situation.me.airborne
            && !self.surveyed.is_some_and(is_fresh)
        {
            self.question = Some(questions.ask(Survey {
                from: situation.feet(),
                points: self.stock.items.iter().map(|known| known.spot.position).collect(),
                avoid_links: links.avoided(situation),
            }));
        }
    }

    pub fn accept(&mut self, situation: &Situation, answers: &Answers) {
        if let Some(distances) = self.question.and_then(|question| answers.get(question)) {
            let items = self.stock.items.iter_mut().zip(&distances.metres);
            items.for_each(|(known, &metres)| known.distance = metres);
            (self.surveyed, self.considered_at) = (Some((situation.feet(), situation.now)), None);
        }
    }
}

/// The share of an item's rate that is left, for whoever else is after it or near it.
fn rivalry(situation: &Situation, outlook: &Outlook, known: &Knowledge, rate: f32) -> f32 {
    let (tuning, position) = (situation.tuning, known.spot.position);
    let is_nearer = |ally: &Contact| {
        let offset = position - ally.shape.feet;
        ally.relation == Relation::Ally
            && offset.length() < position.distance(situation.feet()).min(8.0)
            && offset.dot(ally.velocity) > 0.0
    };
    let mut claims = outlook.squad.mates(situation).filter_map(|mate| mate.news?.item);
    let is_claimed = known.dropped.is_none()
        && claims.any(|(spot, their_rate)| spot == known.spot.id && their_rate > rate);
    let is_contested = is_claimed || situation.bodies().any(is_nearer);
    let enemies = outlook.odds.enemies.iter().filter(|_| situation.profile.chooses_ground);
    let guards = enemies.filter(|enemy| enemy.shape.feet.distance(position) < GUARDED_M).count();
    (if is_contested { tuning.item_contested } else { 1.0 })
        / (1.0 + tuning.item_danger * outlook.odds.fear() * guards as f32)
}
