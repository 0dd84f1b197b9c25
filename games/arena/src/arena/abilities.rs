//! What abilities do.

use glam::Vec3;

use super::{Arena, harm::Hit};
use crate::{Ability, Actor, ActorId, EventKind, actor::Dash};

impl Arena {
    pub(super) fn use_ability(
        &mut self,
        user: usize,
        Ability { declaration, effect }: &Ability,
        target: Option<ActorId>,
        place: Option<Vec3>,
    ) {
        let (by, team, from) = {
            let user = &self.actors[user];
            (user.id(), user.spec.team, user.middle())
        };
        let named = target.and_then(|id| self.actor(id)).map(Actor::middle);
        let centre = named.or(place.map(|feet| feet + Vec3::Y * 0.5)).unwrap_or(from);
        let (now, lasts_s) = (self.time_s(), f64::from(declaration.duration_s));
        if let Some(way) = (centre - from).with_y(0.0).try_normalize().filter(|_| effect.dash > 0.0)
        {
            self.actors[user].dash =
                Some(Dash { velocity: way * effect.dash, until_s: now + lasts_s });
        }
        for index in 0..self.actors.len() {
            let actor = &self.actors[index];
            let is_in = |area: f32| {
                actor.hull().nearest(centre).distance(centre) <= area
                    && self.first_cover(centre, actor.middle() - centre, 0.0).is_none()
            };
            if target != Some(actor.id()) && !declaration.area.is_some_and(is_in) {
                continue;
            }
            if actor.spec.team != team {
                let came_from = (from - actor.middle()).try_normalize();
                self.hurt(
                    index,
                    &Hit { by: Some(by), damage: effect.damage, came_from, ..Hit::default() },
                );
                continue;
            }
            let actor = &mut self.actors[index];
            if actor.is_down(now) && effect.revive > 0.0 {
                actor.died_at_s = None;
                actor.health = effect.revive.min(actor.spec.full_health());
                let on = actor.id();
                self.record(EventKind::Respawn { on });
            } else if actor.is_alive() {
                actor.health = (actor.health + effect.heal).min(actor.spec.full_health());
                if effect.shield > 0.0 {
                    actor.shield = (effect.shield, now + lasts_s);
                }
            }
        }
    }
}
