//! Judging reloads, presses of the use key, and the game's own actions.

use super::Arena;
use crate::{ActorId, Attempt, EventKind, GameAction, fixtures::User};

impl Arena {
    pub fn action(&self, id: u32) -> Option<&GameAction> {
        self.actions.get(id as usize)
    }

    pub(super) fn judge_attempts(&mut self) {
        for index in 0..self.actors.len() {
            let actor = &mut self.actors[index];
            if !actor.is_alive() {
                continue;
            }
            let command = actor.command;
            actor.using = command.using;
            if command.reload {
                self.attempt(index, Attempt::Reload, |arena| {
                    arena.actors[index].inventory.reload()
                });
            }
            if command.use_press {
                self.attempt(index, Attempt::Use, |arena| {
                    let (actor, now) = (&arena.actors[index], arena.time_s());
                    let user = User {
                        body: actor.hull(),
                        eye: actor.eye(),
                        facing: actor.view.direction(),
                        team: actor.spec.team,
                        riding: actor.mover.riding(),
                    };
                    arena.fixtures.operate(&arena.stage, now, &user);
                    true
                });
            }
            if let Some((id, target)) = command.action {
                self.attempt(index, Attempt::Action(id), |arena| {
                    let may = arena.may_act(index, id, target);
                    let ability = arena.actions.get(id as usize).and_then(|it| it.ability.clone());
                    if let Some(ability) = ability.filter(|_| may) {
                        arena.use_ability(index, &ability, target, command.action_place);
                    }
                    may
                });
            }
        }
    }

    fn attempt(&mut self, index: usize, attempt: Attempt, works: impl FnOnce(&mut Self) -> bool) {
        let (actor, now) = (&self.actors[index], self.time_s());
        let by = actor.id();
        let refused = actor.attempts.is_barred(attempt, actor.spec.refusals) || !works(self);
        self.actors[index].attempts.note(attempt, refused, now);
        self.record(EventKind::Attempt { by, attempt, refused });
    }

    fn may_act(&self, index: usize, id: u32, target: Option<ActorId>) -> bool {
        let Some(action) = self.actions.get(id as usize) else { return false };
        let actor = &self.actors[index];
        // Attempts land on whole ticks, so a punctual one may seem a tick early.
        let wait_s = f64::from(action.cooldown_s - self.tick_s());
        let last = actor.attempts.accepted_at_s(Attempt::Action(id));
        let is_in_range = |target| {
            self.actor(target).is_some_and(|target| {
                let nearest = target.hull().nearest(actor.middle());
                actor.hull().nearest(nearest).distance(nearest) <= action.range
            })
        };
        last.is_none_or(|last| self.time_s() - last >= wait_s) && target.is_none_or(is_in_range)
    }
}
