//! What the bot knows of each item: at its spot, or dropped.

use hindbrain_model::{Distances, EntityId, ItemSpot, Sort, Time};
use serde::{Deserialize, Serialize};

use crate::situation::Situation;

const MOST_DROPPED: usize = 8;
/// A dropped item that has not been seen for this long is taken to be gone. So is one that is not
/// seen from this near while the bot faces it, or is not picked up from this near.
const DROPPED_S: f32 = 12.0;
const PLAIN_M: f32 = 4.0;
const UNDERFOOT_M: f32 = 0.3;
/// A look this long after the last says something new of how often a spot is full. Each keeps this
/// share of the weight of those before, and the tuning's guess counts as this many.
const AFRESH_S: f32 = 5.0;
const KEPT: f32 = 0.9;
const PRIOR_LOOKS: f32 = 2.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Stock {
    /// The match's spots in their order, and then what has been dropped.
    pub items: Vec<Knowledge>,
    /// The spots that it has found empty and has yet to tell its squad of, and when they are due.
    pub untold: Vec<(u32, Time)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Knowledge {
    pub spot: ItemSpot,
    /// The entity and its life, if it has no spot of its own.
    pub dropped: Option<(EntityId, u32)>,
    pub distance: f32,
    pub present_at: Option<Time>,
    /// When it should be back, if it was last seen empty.
    pub back_at: Option<Time>,
    /// The bot went there and could not get it.
    pub shunned_until: Option<Time>,
    pub failures: u32,
    /// Of the last few times that it looked afresh and expected the item, how often it was there,
    /// and how many those were.
    #[serde(default)]
    luck: (f32, f32),
    #[serde(default)]
    looked_at: Option<Time>,
}

impl Stock {
    pub fn get(&self, spot: u32) -> Option<&Knowledge> {
        let declared = self.items.binary_search_by_key(&(false, spot), Knowledge::rank).ok();
        let dropped = || self.items.iter().rev().take(MOST_DROPPED).find(|it| it.spot.id == spot);
        declared.map(|index| &self.items[index]).or_else(dropped)
    }

    /// True if there is an item that it does not know the way to. Unless it `is_thorough`, it may
    /// not yet notice that a spot has been replaced.
    pub fn update(&mut self, situation: &Situation, is_thorough: bool) -> bool {
        let (spots, percept) = (&situation.rules.item_spots, situation.percept);
        let known_spots = self.items.iter().filter(|it| it.dropped.is_none()).map(|it| &it.spot);
        let count =
            self.items.iter().rposition(|it| it.dropped.is_none()).map_or(0, |last| last + 1);
        let has_new_spots = count != spots.len() || is_thorough && !known_spots.eq(spots);
        if has_new_spots {
            let before = std::mem::take(&mut self.items);
            let kept = |spot: &ItemSpot| {
                let index = before.binary_search_by_key(&(false, spot.id), Knowledge::rank).ok();
                index.map(|index| before[index]).filter(|known| known.spot == *spot)
            };
            self.items.extend(spots.iter().map(|spot| kept(spot).unwrap_or(Knowledge::of(*spot))));
        }
        let index_of = |id: u32| spots.binary_search_by_key(&id, |spot| spot.id).ok();
        for bulletin in &percept.bulletins {
            for &(spot, back_at) in &bulletin.empty_spots {
                if let Some(known) = index_of(spot).map(|index| &mut self.items[index])
                    && known.spot.id == spot
                    && known.present_at.is_none_or(|seen_at| seen_at < bulletin.said_at)
                    && known.back_at.is_none_or(|due| due < situation.now)
                {
                    (known.present_at, known.back_at) = (None, Some(back_at));
                }
            }
        }
        for sighting in &percept.items {
            let known = index_of(sighting.spot).map(|at| &mut self.items[at]);
            let Some(known) = known.filter(|it| it.spot.id == sighting.spot) else {
                continue;
            };
            let news =
                known.learn(situation, sighting.present).filter(|_| !percept.squad.is_empty());
            self.untold.extend(news.map(|back_at| (sighting.spot, back_at)));
        }
        self.note_dropped(situation) || has_new_spots
    }

    fn note_dropped(&mut self, situation: &Situation) -> bool {
        let (mut is_news, spots) = (false, situation.rules.item_spots.len());
        for item in situation.percept.contacts.iter().filter(|it| it.sort == Sort::Item) {
            let (dropped, position) = (Some((item.id, item.life)), item.shape.centre());
            let known = self.items[spots..].iter().position(|known| known.dropped == dropped);
            if known.is_none() && self.items.len() == spots + MOST_DROPPED {
                continue;
            }
            let index = known.map_or(self.items.len(), |index| spots + index);
            if known.is_none() {
                // Far from the numbers that games give, and not soon used again.
                let first = u32::MAX - (item.id as u32 ^ item.life.rotate_left(10)) % (1 << 20);
                let id = (0..=first).rev().find(|&id| self.get(id).is_none()).unwrap_or(first);
                let spot = ItemSpot { id, kind: item.kind, position };
                self.items.push(Knowledge { dropped, ..Knowledge::of(spot) });
            }
            let known = &mut self.items[index];
            is_news |= known.present_at.is_none();
            (known.spot.position, known.present_at) = (position, Some(situation.now));
        }
        let gone = self.items.extract_if(spots.., |known| {
            let facing = situation.me.view.direction();
            let (towards, distance) =
                (known.spot.position - situation.eye()).normalize_and_length();
            let is_missed = distance < PLAIN_M && towards.dot(facing) > 0.8
                || situation.shape().distance_to(known.spot.position) < UNDERFOOT_M;
            known.present_at != Some(situation.now)
                && (is_missed || !situation.is_within(DROPPED_S, known.present_at))
        });
        gone.for_each(drop);
        is_news
    }
}

impl Knowledge {
    fn of(spot: ItemSpot) -> Self {
        Self {
            spot,
            dropped: None,
            distance: Distances::UNREACHABLE,
            present_at: None,
            back_at: None,
            shunned_until: None,
            failures: 0,
            luck: (0.0, 0.0),
            looked_at: None,
        }
    }

    /// The chance that it is there, with no news. Others take some items far more than the rest.
    pub fn usual_chance(&self, situation: &Situation) -> f32 {
        (PRIOR_LOOKS * situation.tuning.item_unknown + self.luck.0) / (PRIOR_LOOKS + self.luck.1)
    }

    /// What the items are in order of.
    fn rank(&self) -> (bool, u32) {
        (self.dropped.is_some(), self.spot.id)
    }

    /// Gives when it should be back, if this is news of its going.
    fn learn(&mut self, situation: &Situation, present: bool) -> Option<Time> {
        let is_afresh = !situation.is_within(AFRESH_S, self.looked_at.replace(situation.now));
        if is_afresh && self.back_at.is_none_or(|back_at| back_at < situation.now) {
            let (found, looks) = self.luck;
            self.luck = (KEPT * found + f32::from(present), KEPT * looks + 1.0);
        }
        if present {
            (self.present_at, self.back_at) = (Some(situation.now), None);
            return None;
        }
        let overdue = situation.after(-situation.tuning.item_wait_s);
        if self.present_at.is_none() && self.back_at.is_some_and(|back_at| back_at >= overdue) {
            return None;
        }
        // It went at some time since it was last seen, and within one respawn of now.
        let respawn_s = situation.rules.item(self.spot.kind).map_or(0.0, |item| item.respawn_s);
        let unseen_s =
            self.present_at.take().map_or(respawn_s, |seen| situation.since(seen).min(respawn_s));
        let slip =
            (1.0 - situation.profile.item_sense) * situation.roll("item timing").between(0.0, 0.5);
        self.back_at = Some(situation.after((respawn_s - unseen_s / 2.0) * (1.0 + slip)));
        self.back_at
    }
}
