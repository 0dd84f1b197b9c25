//! What a tick says of a bot's own body and weapons.

use glam::Vec3;
use hindbrain_model::{Body, Carried, Deed, Outcome, OwnBody, View, limits};
use hindbrain_proto::v1::{self as pb, outcome::Action};

use crate::{
    TickReader,
    invalid::{Checked, at_most, finite, in_range, invalid},
};

impl TickReader<'_> {
    pub(crate) fn read_own(
        &self,
        own: &pb::OwnState,
        body: &Body,
        me: &mut OwnBody,
    ) -> Checked<()> {
        let (eye, muzzle) = (
            self.near_body("eye", own.eye, &me.shape)?,
            self.near_body("muzzle", own.muzzle, &me.shape)?,
        );
        me.eye = eye.unwrap_or(
            me.shape.feet + Vec3::Y * (body.eye_height * me.shape.height / body.walker.height),
        );
        me.muzzle = muzzle.map_or(body.muzzle, |muzzle| me.view.to_local(muzzle - me.eye));
        me.health = finite("health", own.health.unwrap_or(body.full_health))?;
        me.armour = finite("armour", own.armour)?;
        me.top_speed = self.0.space.length_or(
            "speed_cap",
            own.speed_cap,
            // One that cannot swim still struggles towards the bank.
            match body.walker.swim_speed {
                speed if own.swimming && speed > 0.0 => speed,
                _ => body.walker.run_speed,
            },
            0.0..=1000.0,
        )?;
        me.airborne = own.airborne && !own.swimming;
        me.can_turn = !own.cannot_turn;
        me.can_fire = !own.cannot_fire;
        me.riding = own.riding;
        me.phase = own.phase;
        me.swimming = own.swimming;
        me.submerged = own.submerged;
        me.air_s = own.air_s.map(|seconds| finite("air_s", seconds)).transpose()?;
        at_most("outcomes", own.outcomes.len(), limits::CARRIED_WEAPONS)?;
        for outcome in &own.outcomes {
            me.outcomes.push(self.read_outcome(outcome)?);
        }
        self.read_weapons(own, me)
    }

    fn read_outcome(&self, outcome: &pb::Outcome) -> Checked<Outcome> {
        let deed = match outcome.action {
            Some(Action::Reload(true)) => Deed::Reload,
            Some(Action::Use(true)) => Deed::Use,
            Some(Action::GameAction(id)) if self.0.rules.actions.contains_key(&id) => {
                Deed::Game(id)
            }
            Some(Action::GameAction(id)) => {
                return Err(invalid!("unknown action {id}; declare it first"));
            }
            _ => return Err(invalid!("an outcome does not say which action it is of")),
        };
        Ok(Outcome { deed, attempt: outcome.attempt, refused: outcome.refused })
    }

    fn read_weapons(&self, own: &pb::OwnState, me: &mut OwnBody) -> Checked<()> {
        me.ready_in = finite("ready_in_s", own.ready_in_s)?.max(0.0);
        me.charged = own.charged_s.map(|seconds| finite("charged_s", seconds)).transpose()?;
        (me.reloading, me.heat) = (own.reloading, finite("heat", own.heat)?.clamp(0.0, 1.0));
        me.spread = own.spread.map(|angle| in_range("spread", angle, 0.0..=3.2)).transpose()?;
        if (own.recoil_right, own.recoil_elevation) != (0.0, 0.0) {
            let angle = |name, value| in_range(name, value, -1.6..=1.6);
            me.recoil = Some(View {
                yaw: -angle("recoil_right", own.recoil_right)?,
                elevation: angle("recoil_elevation", own.recoil_elevation)?,
            });
        }

        at_most("carried weapons", own.weapons.len(), limits::CARRIED_WEAPONS)?;
        let declared = |id: u32| {
            self.0
                .rules
                .weapons
                .get(&id)
                .ok_or_else(|| invalid!("unknown weapon {id}; declare it first"))
        };
        for carried in &own.weapons {
            let magazine = match (declared(carried.weapon)?.magazine, carried.magazine) {
                (None, Some(_)) => {
                    return Err(invalid!(
                        "weapon {} has shots in a magazine, and was declared with none",
                        carried.weapon
                    ));
                }
                (full, shots) => shots.or(full.map(|full| full.shots)),
            };
            let ammo = carried.ammo.map(|spare| spare.saturating_add(magazine.unwrap_or(0)));
            me.weapons.push(Carried { weapon: carried.weapon, ammo, magazine });
        }
        if me.weapons.is_empty() && !self.0.has_own_weapons {
            me.weapons.push(Carried::default());
        }
        me.in_hand = own.in_hand.or(me.weapons.first().map(|carried| carried.weapon));
        own.in_hand.map_or(Ok(()), |id| declared(id).map(drop))
    }
}
