//! Reloading: at once when empty, and otherwise when there is a lull.

use hindbrain_model::{Deed, Time};
use serde::{Deserialize, Serialize};

use crate::{
    memory::Memory,
    request::{Answer, Request},
    situation::Situation,
};

/// A bot that has ducked makes its own lull, if it has less than this left.
const WHILE_DUCKING: f32 = 0.5;
/// The wait after a refusal doubles from the first of these to the second.
const RETRY_S: (f32, f32) = (0.25, 2.0);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Reload {
    request: Option<Request>,
    refusals: u32,
    refused_at: Option<Time>,
}

impl Reload {
    /// Whether the game keeps refusing, so that another weapon would be better.
    pub fn is_barred(&self) -> bool {
        self.refusals >= 2
    }

    pub fn is_under_way(&self, situation: &Situation) -> bool {
        situation.me.reloading || self.request.is_some()
    }

    /// True if it asks for a reload this tick.
    pub fn tend(&mut self, situation: &Situation, memory: &Memory, is_ducking: bool) -> bool {
        let me = situation.me;
        match self.request.map(|request| request.answer(situation)) {
            Some(Answer::Awaited) if !me.reloading => return false,
            Some(Answer::Refused | Answer::Silence) if !me.reloading => {
                (self.request, self.refusals, self.refused_at) =
                    (None, self.refusals + 1, Some(situation.now));
            }
            Some(_) => *self = Self::default(),
            None => {}
        }
        let Some((carried, full)) = situation
            .weapon_in_hand()
            .and_then(|(carried, weapon)| Some((carried, weapon.magazine?.shots)))
        else {
            return false;
        };
        let left = carried.magazine.unwrap_or(full);
        let wait_s =
            (RETRY_S.0 * (1 << self.refusals.saturating_sub(1).min(8)) as f32).min(RETRY_S.1);
        if left >= full
            || carried.ammo == Some(left)
            || me.reloading
            || !me.can_fire
            || situation.is_within(wait_s, self.refused_at)
        {
            return false;
        }
        let share = left as f32 / full as f32;
        let tuning = situation.tuning;
        // With no more than this share left, a lull of this many seconds is enough.
        let lulls = [
            (0.3, tuning.reload_low_lull_s),
            (0.7, tuning.reload_half_lull_s),
            (1.0, tuning.reload_top_up_lull_s),
        ];
        let is_lull = |&(most, seconds): &(f32, f32)| {
            share <= most && !memory.saw_enemy_within(seconds, situation)
        };
        let is_hidden = is_ducking && share < WHILE_DUCKING && memory.visible_enemies() == 0;
        self.request = (left == 0 || is_hidden || lulls.iter().any(is_lull))
            .then(|| Request::new(situation, Deed::Reload));
        self.request.is_some()
    }
}
