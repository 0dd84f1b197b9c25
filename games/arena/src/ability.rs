//! An ability: when bots use it, and what the arena makes of that.

use hindbrain_sdk::pb;

use crate::{GameAction, convention::Convention};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ability {
    /// In metres. The arena gives it its id.
    pub declaration: pb::Ability,
    pub effect: Effect,
}

/// Each acts on the target, or with an `area` on everyone in that whom it suits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effect {
    /// To other teams.
    pub damage: f32,
    /// To the user's team.
    pub heal: f32,
    /// The health with which the fallen of that team get up.
    pub revive: f32,
    /// Armour for that team, which goes when the ability ends.
    pub shield: f32,
    /// The speed at which the user is carried towards the target while it lasts.
    pub dash: f32,
}

impl Ability {
    pub(crate) fn declared(&self, id: u32, convention: Convention) -> pb::Ability {
        let length = |metres: Option<f32>| metres.map(|metres| convention.length(metres));
        let it = self.declaration.clone();
        let when = it.when.map(|when| pb::AbilityConditions {
            min_distance: convention.length(when.min_distance),
            max_distance: length(when.max_distance),
            ..when
        });
        pb::Ability { id, range: length(it.range), area: length(it.area), when, ..it }
    }
}

impl From<Ability> for GameAction {
    fn from(ability: Ability) -> Self {
        let it = &ability.declaration;
        Self {
            name: it.name.clone(),
            range: it.range.unwrap_or(1.5),
            cooldown_s: it.cooldown_s.unwrap_or(1.0),
            ability: Some(ability),
        }
    }
}
