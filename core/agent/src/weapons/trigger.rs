//! The trigger finger: one small state machine for each kind of trigger.

use hindbrain_model::{Time, TriggerKind, View, Weapon};
use serde::{Deserialize, Serialize};

use super::{Objection, safety::is_friend_in_line};
use crate::{memory::HESITATION, situation::Situation};

/// A charge is let go at least this long before it would overload.
const OVERLOAD_MARGIN_S: f32 = 0.25;
/// The time allowed before that for turning away from a friend.
const VENT_S: f32 = 0.5;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Trigger {
    /// When it last pressed or released, plus any hesitation over the next.
    /// The game cannot report that until the intent lands.
    fired_at: Option<Time>,
    charging_since: Option<Time>,
    venting: bool,
}

#[derive(Default)]
pub(super) struct Pull {
    pub down: bool,
    pub press: bool,
    pub withheld: Option<Objection>,
}

impl Trigger {
    pub fn is_charging(&self) -> bool {
        self.charging_since.is_some()
    }

    pub fn must_vent(&self) -> bool {
        self.venting
    }

    /// `shot` says whether a shot now would be a good one, and `gap` how far off the target is.
    /// Both are `None` with no target.
    pub fn pull(
        &mut self,
        situation: &Situation,
        weapon: Option<&Weapon>,
        shot: Option<Result<(), Objection>>,
        gap: Option<f32>,
        view: View,
    ) -> Pull {
        let shot = shot.unwrap_or(Err(Objection::TargetGone));
        self.venting = false;
        let Some(weapon) = weapon else { return Pull { withheld: shot.err(), ..Pull::default() } };
        let is_ready = situation.me.ready_in <= situation.moment.delay + 1e-3
            && !situation.is_within(weapon.interval_s, self.fired_at);
        let when_ready = if is_ready { shot } else { shot.and(Err(Objection::WeaponNotReady)) };
        if weapon.trigger != TriggerKind::Charge {
            self.charging_since = None;
        }
        match weapon.trigger {
            TriggerKind::Held => {
                // A slow splash weapon's line is only proved when it is nearly ready.
                let is_imminent =
                    situation.me.ready_in <= situation.moment.delay + 2.0 * situation.tick;
                let shot = if is_imminent || weapon.interval_s <= 0.25 { shot } else { when_ready };
                // Letting go for a moment's wobble would lose the wind-up.
                let keeps_spinning = weapon.wind_up_s > 0.0
                    && shot == Err(Objection::Aiming)
                    && !is_friend_in_line(situation, weapon, view, weapon.range);
                Pull { down: shot.is_ok() || keeps_spinning, press: false, withheld: shot.err() }
            }
            TriggerKind::Press => {
                let press = when_ready.is_ok();
                if press {
                    self.fired_at = Some(situation.after(
                        weapon.wind_up_s
                            + situation.profile.reaction_s
                                * HESITATION
                                * situation.roll("press").unit(),
                    ));
                }
                Pull { down: press, press, withheld: when_ready.err() }
            }
            TriggerKind::Charge => match self.charging_since {
                Some(since) => self.hold_charge(situation, weapon, since, shot, view),
                None => self.start_charge(situation, weapon, shot, gap.filter(|_| is_ready)),
            },
        }
    }

    /// Charges on the way in, so as to be full on arrival.
    fn start_charge(
        &mut self,
        situation: &Situation,
        weapon: &Weapon,
        shot: Result<(), Objection>,
        gap: Option<f32>,
    ) -> Pull {
        let arrives_in_time = |gap: f32| {
            gap - weapon.range <= situation.ahead.velocity.length() * weapon.charge_s * 0.9
        };
        let is_promising = matches!(shot, Ok(()) | Err(Objection::Aiming | Objection::OutOfRange));
        if is_promising && gap.is_some_and(arrives_in_time) {
            self.charging_since = Some(situation.now);
            return Pull { down: true, press: false, withheld: Some(Objection::Charging) };
        }
        Pull { withheld: shot.err().or(Some(Objection::WeaponNotReady)), ..Pull::default() }
    }

    fn hold_charge(
        &mut self,
        situation: &Situation,
        weapon: &Weapon,
        since: Time,
        shot: Result<(), Objection>,
        view: View,
    ) -> Pull {
        let counted = situation.since(since);
        let reported =
            situation.me.charged.map_or(counted, |charged| charged + situation.moment.delay + 1e-3);
        let limit = weapon
            .overload_s
            .map_or(f32::MAX, |overload| overload - OVERLOAD_MARGIN_S - 2.0 * situation.tick);
        let time_left = limit - counted.max(reported);
        let is_full = counted.min(reported) >= weapon.charge_s || time_left <= 0.0;

        let is_pointless = matches!(
            shot,
            Err(Objection::TargetGone
                | Objection::WaitingTurn
                | Objection::HoldingFire
                | Objection::Held
                | Objection::SwitchingWeapon
                | Objection::NoAmmo)
        );
        let must_abandon = shot.is_err() && (is_pointless || time_left <= VENT_S);
        let is_unsafe = must_abandon && is_friend_in_line(situation, weapon, view, weapon.range);
        self.venting = is_unsafe;
        if time_left <= 0.0 || is_full && shot.is_ok() || must_abandon && !is_unsafe {
            (self.charging_since, self.fired_at, self.venting) = (None, Some(situation.now), false);
            return Pull { withheld: shot.err(), ..Pull::default() };
        }
        Pull {
            down: true,
            press: false,
            withheld: if is_full { shot.err() } else { Some(Objection::Charging) },
        }
    }
}
