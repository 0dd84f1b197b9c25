//! The think rate: when a bot thinks about doing something else.

use hindbrain_model::{EntityId, Time, Watermark};
use serde::{Deserialize, Serialize};

use crate::{Faculties, Objection, Situation};

/// How often a bot with no news chooses: with a target, in company, and with nothing near it.
const FIGHTING_S: Time = 0.15;
const CALM_S: Time = 0.25;
const ALONE_S: Time = 0.4;

/// How its fight stands. Any change in this is news.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Standing {
    target: Option<EntityId>,
    is_perceived: bool,
    is_visible: bool,
    is_lost: bool,
    may_fire: bool,
    is_under_fire: bool,
    is_reloading: bool,
    has_no_line: bool,
    attack_token: Option<EntityId>,
}

impl Faculties {
    /// Call it once in each tick.
    pub(crate) fn is_due_to_choose(&mut self, situation: &Situation) -> bool {
        let (percept, target) = (situation.percept, self.memory.target());
        let standing = target.map_or_else(Standing::default, |target| Standing {
            target: Some(target.id),
            is_perceived: target.is_perceived(situation),
            is_visible: target.is_visible(),
            is_lost: target.is_lost(situation),
            may_fire: self.memory.may_fire(situation),
            is_under_fire: self.memory.is_under_fire(situation),
            is_reloading: self.weapons.withheld() == Some(Objection::Reloading),
            has_no_line: self.weapons.has_no_line(situation),
            attack_token: percept.attack_token,
        });
        let every_s = match target {
            Some(_) => FIGHTING_S,
            None if percept.contacts.is_empty() && percept.sounds.is_empty() => ALONE_S,
            None => CALM_S,
        };
        let has_news = std::mem::replace(&mut self.standing, standing) != standing
            || self.asked != Watermark::default()
            || percept.hurts.len() + percept.gone.len() + percept.brief.commands.len() > 0
            || self.abilities.errand().is_some()
            || self.blasts.known(situation).next().is_some();
        let turns = situation.now / every_s + Time::from(situation.random.named("choosing").unit());
        has_news || turns.floor() != (turns - Time::from(situation.tick) / every_s).floor()
    }
}
