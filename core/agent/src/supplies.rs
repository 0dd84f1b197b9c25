//! Which item is worth fetching: by need, by distance, and by when it should be back.

use glam::Vec3;
use hindbrain_model::{
    Answers, Distances, Handle, Item, ItemSpot, Questions, Relation, Survey, Time, Weapon, squared,
};
use serde::{Deserialize, Serialize};

use crate::{
    locomotion::{Leash, LinkRecord},
    situation::Situation,
    weapons,
};

/// The way to each item is measured again after this long, or after moving this far.
const SURVEY_S: f32 = 3.0;
const SURVEY_M: f32 = 12.0;
const RECONSIDER_S: f32 = 0.4;
/// The distances, in metres, at which an arsenal is judged.
const GAPS_M: [f32; 3] = [6.0, 14.0, 30.0];

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Supplies {
    /// One for each of the match's item spots.
    spots: Vec<Knowledge>,
    surveyed: Option<(Vec3, Time)>,
    question: Option<Handle<Survey>>,
    considered_at: Option<Time>,
    best: Option<Bargain>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Knowledge {
    id: u32,
    distance: f32,
    present_at: Option<Time>,
    /// When it should be back, if it was last seen empty.
    back_at: Option<Time>,
    /// The bot went there and could not get it.
    shunned_until: Option<Time>,
    failures: u32,
}

/// An item that is worth fetching.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bargain {
    pub spot: u32,
    pub position: Vec3,
    /// Points of health, or their like, gained for each second spent.
    pub rate: f32,
    /// How long it should take to get there.
    pub seconds: f32,
}

impl Supplies {
    /// What is still known in the next life.
    pub fn outliving(&self) -> Self {
        Self { spots: self.spots.clone(), ..Self::default() }
    }

    pub fn best(&self) -> Option<Bargain> {
        self.best
    }

    /// Whether the bot believes that a spot will be empty for longer than it would wait.
    pub fn is_gone(&self, situation: &Situation, spot: u32, seconds_away: f32) -> bool {
        let back_at =
            self.spots.iter().find(|known| known.id == spot).and_then(|known| known.back_at);
        back_at.is_some_and(|back_at| {
            back_at > situation.after(seconds_away + situation.tuning.item_wait_s)
        })
    }

    /// Whether a spot was empty when last seen.
    pub fn is_awaited(&self, spot: u32) -> bool {
        self.spots.iter().any(|known| known.id == spot && known.back_at.is_some())
    }

    /// Leaves a spot alone for a while, and twice as long each time.
    pub fn shun(&mut self, situation: &Situation, spot: u32, seconds: f32) {
        for known in self.spots.iter_mut().filter(|known| known.id == spot) {
            known.failures =
                if seconds > 0.0 { (known.failures + 1).min(6) } else { known.failures };
            known.shunned_until =
                Some(situation.after(seconds * (1 << known.failures.saturating_sub(1)) as f32));
        }
        (self.best, self.considered_at) = (None, None);
    }

    pub fn update(
        &mut self,
        situation: &Situation,
        leash: Option<Leash>,
        heading_for: Option<u32>,
    ) {
        let spots = &situation.rules.item_spots;
        if spots.is_empty() || situation.profile.item_sense == 0.0 {
            self.best = None;
            return;
        }
        if !self.spots.iter().map(|known| known.id).eq(spots.iter().map(|spot| spot.id)) {
            *self = Self::default();
            self.spots.extend(spots.iter().map(|spot| Knowledge {
                id: spot.id,
                distance: Distances::UNREACHABLE,
                ..Knowledge::default()
            }));
        }
        for sighting in &situation.percept.items {
            if let Ok(index) = spots.binary_search_by_key(&sighting.spot, |spot| spot.id) {
                self.spots[index].learn(situation, &spots[index], sighting.present);
            }
        }
        if self.surveyed.is_some() && !situation.is_within(RECONSIDER_S, self.considered_at) {
            self.considered_at = Some(situation.now);
            self.best = self.choose(situation, leash, heading_for);
        }
    }

    fn choose(
        &self,
        situation: &Situation,
        leash: Option<Leash>,
        heading_for: Option<u32>,
    ) -> Option<Bargain> {
        let (surveyed_from, _) = self.surveyed?;
        let firepower = GAPS_M.map(|gap| {
            let carried = situation.me.weapons.iter().filter_map(|carried| {
                Some((situation.rules.weapons.get(&carried.weapon)?, carried.ammo))
            });
            carried
                .map(|(weapon, ammo)| weapons::worth(situation, weapon, ammo, gap, 0.0))
                .fold(1.0, f32::max)
        });
        let bargain = |(spot, known): (&ItemSpot, &Knowledge)| {
            let is_allowed = known.shunned_until.is_none_or(|until| situation.now >= until)
                && leash.is_none_or(|leash| leash.allows(spot.position))
                && situation
                    .order
                    .bounds
                    .is_none_or(|bounds| bounds.grown(Vec3::Y).contains(spot.position));
            let item = situation
                .rules
                .item(spot.kind)
                .filter(|_| is_allowed && known.distance < Distances::UNREACHABLE)?;
            // Allow for the ground covered since the survey.
            let direct = spot.position.distance(situation.feet());
            let distance = known.distance + (direct - spot.position.distance(surveyed_from));
            let travel_s = distance.max(0.0) / situation.me.top_speed.max(0.1);
            let wait_s = known
                .back_at
                .map_or(0.0, |back_at| (back_at - situation.now) as f32 - travel_s)
                .max(0.0);
            let age = known.present_at.map_or(f32::MAX, |seen| situation.since(seen));
            let chance = situation.tuning.item_unknown
                + (1.0 - situation.tuning.item_unknown)
                    * libm::expf(-(age + travel_s) / situation.tuning.item_news_s);
            let is_nearer = |ally: &hindbrain_model::Contact| {
                let offset = spot.position - ally.shape.feet;
                ally.relation == Relation::Ally
                    && offset.length() < direct.min(8.0)
                    && offset.dot(ally.velocity) > 0.0
            };
            let contested = if situation.bodies().any(is_nearer) {
                situation.tuning.item_contested
            } else {
                1.0
            };
            let loyalty =
                if heading_for == Some(spot.id) { situation.tuning.item_loyalty } else { 1.0 };
            let rate = value(situation, item, firepower)
                * situation.profile.item_sense
                * chance
                * contested
                * loyalty
                / (travel_s + wait_s + situation.tuning.item_overhead_s);
            (wait_s
                <= situation.tuning.item_wait_s
                    * if heading_for == Some(spot.id) { 1.0 } else { 0.5 }
                && rate > 0.0)
                .then_some(Bargain {
                    spot: spot.id,
                    position: spot.position,
                    rate,
                    seconds: travel_s,
                })
        };
        situation
            .rules
            .item_spots
            .iter()
            .zip(&self.spots)
            .filter_map(bargain)
            .max_by(|a, b| a.rate.total_cmp(&b.rate))
    }

    pub fn ask(&mut self, situation: &Situation, links: &LinkRecord, questions: &mut Questions) {
        let is_fresh = |(from, when): (Vec3, Time)| {
            situation.since(when) < SURVEY_S && from.distance(situation.feet()) < SURVEY_M
        };
        self.question = None;
        if !self.spots.is_empty()
            && situation.order.lets_bot_leave()
            && !situation.me.airborne
            && !self.surveyed.is_some_and(is_fresh)
        {
            let points = situation.rules.item_spots.iter().map(|spot| spot.position).collect();
            self.question = Some(questions.ask(Survey {
                from: situation.feet(),
                points,
                avoid_links: links.avoided(situation),
            }));
        }
    }

    pub fn accept(&mut self, situation: &Situation, answers: &Answers) {
        if let Some(distances) = self.question.and_then(|question| answers.get(question)) {
            self.spots
                .iter_mut()
                .zip(&distances.metres)
                .for_each(|(known, &metres)| known.distance = metres);
            (self.surveyed, self.considered_at) = (Some((situation.feet(), situation.now)), None);
        }
    }
}

impl Knowledge {
    fn learn(&mut self, situation: &Situation, spot: &ItemSpot, present: bool) {
        if present {
            (self.present_at, self.back_at) = (Some(situation.now), None);
        } else if self
            .back_at
            .is_none_or(|back_at| back_at < situation.after(-situation.tuning.item_wait_s))
            || self.present_at.is_some()
        {
            // It went at some time since it was last seen, and within one respawn of now.
            let respawn_s = situation.rules.item(spot.kind).map_or(0.0, |item| item.respawn_s);
            let unseen_s = self
                .present_at
                .take()
                .map_or(respawn_s, |seen| situation.since(seen).min(respawn_s));
            let slip = (1.0 - situation.profile.item_sense)
                * situation.roll("item timing").between(0.0, 0.5);
            self.back_at = Some(situation.after((respawn_s - unseen_s / 2.0) * (1.0 + slip)));
        }
    }
}

/// What an item would add, in points of health or their like.
fn value(situation: &Situation, item: &Item, firepower: [f32; 3]) -> f32 {
    let (me, full) = (situation.me, situation.body.full_health);
    let gain = |amount: f32, held: f32| amount.min(item.up_to.unwrap_or(full) - held).max(0.0);
    // Each point matters more the fewer the bot has.
    let staying_power = (situation.tuning.item_health * gain(item.health, me.health)
        + situation.tuning.item_armour * gain(item.armour, me.armour))
        / situation.vigour().clamp(0.25, 2.0);
    let weapon =
        item.weapon.and_then(|id| Some((situation.rules.weapons.get(&id)?, me.carried(id))));
    let armament = weapon.map_or(0.0, |(weapon, carried)| match carried {
        None if item.gives_weapon => {
            full * situation.tuning.item_weapon
                * (0.05 + improvement(situation, weapon, item.ammo, firepower).min(2.0))
        }
        None => 0.0,
        Some(carried) => carried.ammo.map_or(0.0, |ammo| {
            let lack = (1.0 - seconds_of_fire(weapon, ammo) / situation.tuning.item_ammo_enough_s)
                .max(0.0);
            let rank = GAPS_M
                .iter()
                .zip(firepower)
                .map(|(&gap, best)| weapons::worth(situation, weapon, None, gap, 0.0) / best)
                .fold(0.0, f32::max);
            full * situation.tuning.item_ammo
                * lack
                * squared(rank.min(2.0))
                * (seconds_of_fire(weapon, item.ammo) / 4.0).min(1.0)
        }),
    });
    staying_power + armament + situation.tuning.item_bonus * item.bonus
}

/// By what share a weapon would add to the bot's firepower, over all distances.
fn improvement(situation: &Situation, weapon: &Weapon, ammo: u32, firepower: [f32; 3]) -> f32 {
    let added = |(&gap, best): (&f32, f32)| {
        (weapons::worth(situation, weapon, Some(ammo), gap, 0.0) / best - 1.0).max(0.0)
    };
    GAPS_M.iter().zip(firepower).map(added).sum::<f32>() / GAPS_M.len() as f32
}

fn seconds_of_fire(weapon: &Weapon, ammo: u32) -> f32 {
    ammo as f32 * weapon.interval_s
}
