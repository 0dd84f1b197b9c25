//! Bots that sleep. They get no percept, so brain never hears of them until something wakes them.

use std::mem;

use glam::Vec3;
use hindbrain_model::{
    EntityId, Line, Relation, Rules, SightAnswers, SightBatch, Sort, Tick, Viewer,
};

use crate::{Senses, Vantage, events::Past};

/// A crowd round a sleeper costs no more than this many lines.
const MAX_LINES: usize = 4;

/// A sleeper with an enemy near, awaiting geometry's word on the line between them.
pub(crate) struct Stirring {
    bot: EntityId,
    line: usize,
    /// Where the enemy is, if it is hard to see.
    dim_shape: Option<Vec3>,
}

impl Senses {
    /// Moves the bots that are asleep, and stay so, from the tick's `bots` to its `dormant`.
    pub(crate) fn leave_sleepers_out(
        &mut self,
        rules: &Rules,
        tick: &mut Tick,
        batch: &mut SightBatch,
        stirrings: &mut Vec<Stirring>,
    ) {
        stirrings.clear();
        let (mut bots, mut dormant) = (mem::take(&mut tick.bots), mem::take(&mut tick.dormant));
        bots.retain(|me| {
            let Some(observer) = self.observers.get_mut(&me.id) else { return true };
            observer.live(me.life, me.teleports, self.past.lacked(me.id));
            if !observer.is_asleep {
                return true;
            }
            let looks_about = observer.is_due_to_look_about(tick.moment.time);
            let vantage =
                Vantage { rules, tick, observer, me, viewer: Viewer::default(), index: 0 };
            if vantage.is_disturbed(&self.past) {
                (observer.is_asleep, observer.was_woken) = (false, true);
                return true;
            }
            if looks_about {
                for (line, is_dim) in vantage.lines_to_intruders().take(MAX_LINES) {
                    let dim_shape = is_dim.then_some(line.to);
                    stirrings.push(Stirring { bot: me.id, line: batch.lines.len(), dim_shape });
                    batch.lines.push(line);
                }
            }
            dormant.push(me.id);
            false
        });
        (tick.bots, tick.dormant) = (bots, dormant);
    }

    /// They wake on the next tick, and know then who is near, or only that someone is.
    pub(crate) fn wake_stirred(&mut self, stirrings: &[Stirring], answers: &SightAnswers) {
        for Stirring { bot, line, dim_shape } in stirrings {
            if let Some(observer) =
                self.observers.get_mut(bot).filter(|_| answers.lines.get(*line) >= Some(&1.0))
            {
                (observer.is_asleep, observer.was_woken) = (false, true);
                match dim_shape {
                    Some(place) => observer.woken_by = Some(*place),
                    None => observer.attention.radar = Some(observer.wake_radius() + 1.0),
                }
            }
        }
    }
}

impl Vantage<'_> {
    fn is_disturbed(&self, past: &Past) -> bool {
        let Self { tick, me, .. } = *self;
        let is_hostile = |id| past.find(tick, id).map(|cause| self.is_hostile(&cause));
        tick.command_of(me.id).is_some()
            || tick.damage.iter().any(|hit| hit.victim == me.id)
            || tick
                .reveals
                .iter()
                .any(|reveal| reveal.is_for(me) && is_hostile(Some(reveal.entity)) == Some(true))
            || tick.sounds.iter().any(|sound| {
                let reach = sound.kind.range.min(self.observer.profile.investigate_radius_m);
                sound.position.distance_squared(me.eye) <= reach * reach
                    && sound.is_for(me.id)
                    && is_hostile(sound.cause) != Some(false)
            })
    }

    /// Each with whether that enemy is hard to see.
    fn lines_to_intruders(&self) -> impl Iterator<Item = (Line, bool)> {
        let (middle, radius) = (self.me.shape.centre(), self.observer.wake_radius());
        let visibility = |id| self.tick.traits_of(id).map_or(1.0, |traits| traits.visibility);
        let intruders = self.tick.entities.iter().filter(move |entity| {
            (entity.sort, self.relation_to(entity.id, entity.team)) == (Sort::Body, Relation::Enemy)
                && entity.id != self.me.id
                // One who is sneaking gets that much nearer.
                && entity.shape.distance_to(middle) < radius * visibility(entity.id).min(1.0)
        });
        intruders.map(move |entity| {
            let line = Line { from: self.me.eye, to: entity.shape.centre(), walls: false };
            (line, visibility(entity.id) < 1.0)
        })
    }
}
