//! Where to keep the gun while nobody is in sight: on the place where an enemy will show.

use glam::Vec3;
use hindbrain_model::{
    Answers, Flat, Handle, Hideout, OrderStatus, Questions, Spread, Task, Threat, Time, WaysIn,
};
use serde::{Deserialize, Serialize};

use crate::{memory::Memory, situation::Situation};

/// The corner is found again after this long, if the bot or the enemy has moved this far.
const CORNER_S: f32 = 0.6;
const MOVED_M: f32 = 1.0;
/// A corner nearer than this is all round the bot, and no place to aim.
const TOO_NEAR_M: f32 = 1.5;
/// How far a guard looks for ways in, and how far apart two of them are.
const WAYS_WITHIN_M: f32 = 30.0;
const SAME_WAY_M: f32 = 2.5;
/// A way with less than this share of the hidden ground behind it is only a nook.
const LEAST_SHARE: f32 = 0.08;
const WATCH_S: f64 = 2.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Vigil {
    /// Where the nearest unseen enemy would first show if it came, and when that was asked.
    corner: Option<Vec3>,
    asked_at: Option<Time>,
    /// Where the two were then, and what was closed.
    asked_of: (Vec3, Vec3, u64),
    corner_question: Option<Handle<WaysIn>>,
    /// Each with its share of the hidden ground.
    ways: Vec<(Vec3, f32)>,
    /// Where it stood, and what was closed, when it found them.
    surveyed: Option<(Vec3, u64)>,
    ways_question: Option<Handle<Spread>>,
}

impl Vigil {
    pub fn corner(&self) -> Option<Vec3> {
        self.corner
    }

    /// The way in that a guard is watching just now. It gives the widest the most time.
    pub fn way_in(&self, situation: &Situation) -> Option<Vec3> {
        // The golden ratio visits each in turn, with no long run on one.
        let turn = (situation.now / WATCH_S).floor() * 0.618;
        let mut left = (turn + f64::from(situation.random.named("vigil").unit())).fract().abs()
            as f32
            * self.ways.iter().map(|&(_, share)| share).sum::<f32>();
        let mut ways = self.ways.iter().filter(|_| self.surveyed.is_some());
        let way = ways.find(|&&(_, share)| {
            left -= share;
            left <= 0.0
        });
        way.map(|&(place, _)| place + Vec3::Y * situation.body.eye_height)
    }

    pub fn ask(
        &mut self,
        situation: &Situation,
        memory: &Memory,
        status: OrderStatus,
        questions: &mut Questions,
    ) {
        let watcher =
            Threat { eye: situation.eye(), range: situation.profile.sight_range_m, cost: 0.0 };
        (self.corner_question, self.ways_question) = (None, None);
        match memory.lurker(situation).filter(|_| situation.profile.keeps_beliefs) {
            None => (self.corner, self.asked_at) = (None, None),
            Some(from)
                if situation.is_within(CORNER_S, self.asked_at)
                    || self.is_unchanged(situation, from) => {}
            Some(from) => {
                self.asked_at = Some(situation.now);
                self.asked_of = (situation.feet(), from, situation.closures());

                let query = WaysIn { from, watcher, most: 1, detour_m: 0.0 };
                self.corner_question = Some(questions.ask(query));
            }
        }

        let order = situation.order;
        let stands =
            matches!(order.task, Task::Idle | Task::Hold | Task::GoTo(_) | Task::Defend(_));
        let is_guard = situation.profile.watches_ways_in && stands && order.facing.is_none();
        self.surveyed.take_if(|(place, closures)| {
            !is_guard || place.distance(situation.feet()) > 1.5 || *closures != situation.closures()
        });
        let is_at_post = status == OrderStatus::Arrived && situation.me.velocity.length() < 0.5;
        if is_guard && is_at_post && self.surveyed.is_none() {
            let query = Spread { from: situation.feet(), watcher, within_m: WAYS_WITHIN_M };
            self.ways_question = Some(questions.ask(query));
        }
    }

    fn is_unchanged(&self, situation: &Situation, lurker: Vec3) -> bool {
        let (feet, enemy, closures) = self.asked_of;
        situation.is_within(5.0 * CORNER_S, self.asked_at)
            && feet.distance(situation.feet()).max(enemy.distance(lurker)) < MOVED_M
            && closures == situation.closures()
    }

    pub fn accept(&mut self, situation: &Situation, answers: &Answers) {
        if let Some(ways) = self.corner_question.and_then(|question| answers.get(question)) {
            let corner = ways.first().map(|way| way.first_seen);
            self.corner = (corner.filter(|it| it.flat_distance(situation.feet()) > TOO_NEAR_M))
                .map(|feet| feet + Vec3::Y * (0.6 * situation.me.shape.height));
        }
        if let Some(hideouts) = self.ways_question.and_then(|question| answers.get(question)) {
            self.ways.clear();
            let share = (hideouts.len() as f32).recip();
            for &Hideout { way_in, .. } in hideouts {
                match self.ways.iter_mut().find(|(known, _)| known.distance(way_in) < SAME_WAY_M) {
                    Some((_, sum)) => *sum += share,
                    None => self.ways.push((way_in, share)),
                }
            }
            self.ways.retain(|&(place, share)| {
                share >= LEAST_SHARE && place.flat_distance(situation.feet()) > 0.5
            });
            self.surveyed = Some((situation.feet(), situation.closures()));
        }
    }
}
