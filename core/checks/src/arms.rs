//! Are bots told of the weapons that they carry?

use hindbrain_model::{Nature, Notice, NoticeKind, Rules, Tick, Time};
use serde::{Deserialize, Serialize};

use crate::evidence::notice;

/// Some games hand weapons out a little after a spawn.
const GRACE_S: Time = 5.0;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Arms {
    since: Option<Time>,
    is_settled: bool,
}

impl Arms {
    pub fn examine(&mut self, rules: &Rules, tick: &Tick) -> Option<Notice> {
        if self.is_settled || tick.bots.is_empty() {
            return None;
        }
        // A bot may fight with abilities alone.
        let is_armed =
            !rules.abilities.is_empty() || tick.bots.iter().any(|me| !me.weapons.is_empty());
        self.is_settled =
            is_armed || tick.moment.time - *self.since.get_or_insert(tick.moment.time) > GRACE_S;
        let is_picked_up =
            |nature: &Nature| matches!(nature, Nature::Item(item) if item.gives_weapon);
        let is_odd = self.is_settled
            && !is_armed
            && !rules.weapons.is_empty()
            && !rules.kinds.values().any(|kind| is_picked_up(&kind.nature));
        let text = "weapons are declared and no bot carries any, so none will fire; list what each has in OwnState.weapons";
        is_odd.then(|| notice(NoticeKind::NoWeapons, text.to_owned()))
    }
}
