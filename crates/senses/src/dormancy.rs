//! Bots that sleep. They get no percept, so brain never hears of them until something wakes them.

use std::mem;

use hindbrain_model::{Line, Relation, Rules, SightAnswers, SightBatch, Sort, Tick, Viewer};

use crate::{Senses, Vantage, events::Past};

/// A crowd round a sleeper costs no more than this many lines.
const MAX_LINES: usize = 4;

impl Senses {
    /// Moves the bots that are asleep, and stay so, from the tick's `bots` to its `dormant`.
    pub(crate) fn leave_sleepers_out(
        &mut self,
        rules: &Rules,
        tick: &mut Tick,
        batch: &mut SightBatch,
    ) {
        self.stirrings.clear();
        let (mut bots, mut dormant) = (mem::take(&mut tick.bots), mem::take(&mut tick.dormant));
        bots.retain(|me| {
            let Some(observer) = self.observers.get_mut(&me.id) else { return true };
            observer.live(me.life, self.past.lacked(me.id));
            if !observer.is_asleep {
                return true;
            }
            let looks_about = observer.is_due_to_check_items(tick.moment.time);
            let vantage =
                Vantage { rules, tick, observer, me, viewer: Viewer::default(), index: 0 };
            if vantage.is_disturbed(&self.past) {
                (observer.is_asleep, observer.was_woken) = (false, true);
                return true;
            }
            if looks_about {
                for line in vantage.lines_to_intruders().take(MAX_LINES) {
                    self.stirrings.push((me.id, batch.lines.len()));
                    batch.lines.push(line);
                }
            }
            dormant.push(me.id);
            false
        });
        (tick.bots, tick.dormant) = (bots, dormant);
    }

    /// They wake on the next tick, and know then who is near.
    pub(crate) fn wake_stirred(&mut self, answers: &SightAnswers) {
        for (bot, line) in &self.stirrings {
            if let Some(observer) =
                self.observers.get_mut(bot).filter(|_| answers.lines.get(*line) >= Some(&1.0))
            {
                (observer.is_asleep, observer.was_woken) = (false, true);
                observer.attention.radar = Some(observer.wake_radius() + 1.0);
            }
        }
    }
}

impl Vantage<'_> {
    fn is_disturbed(&self, past: &Past) -> bool {
        let Self { tick, me, .. } = *self;
        let is_hostile = |id| past.find(tick, id).map(|cause| self.is_hostile(&cause));
        tick.damage.iter().any(|hit| hit.victim == me.id)
            || tick
                .reveals
                .iter()
                .any(|reveal| reveal.is_for(me) && is_hostile(Some(reveal.entity)) == Some(true))
            || tick.sounds.iter().any(|sound| {
                let reach = sound.kind.range.min(self.observer.profile.investigate_radius_m);
                sound.position.distance_squared(me.eye) <= reach * reach
                    && is_hostile(sound.cause) != Some(false)
            })
    }

    fn lines_to_intruders(&self) -> impl Iterator<Item = Line> {
        let intruders = self.tick.entities.iter().filter(|entity| {
            // One who is sneaking gets that much nearer.
            let visibility =
                || self.tick.traits_of(entity.id).map_or(1.0, |traits| traits.visibility.min(1.0));
            let distance = entity.shape.distance_to(self.me.shape.centre());
            distance < self.observer.wake_radius()
                && (entity.sort, self.relation_to(entity.id, entity.team))
                    == (Sort::Body, Relation::Enemy)
                && entity.id != self.me.id
                && distance < self.observer.wake_radius() * visibility()
        });
        intruders.map(|entity| Line { from: self.me.eye, to: entity.shape.centre(), walls: false })
    }
}
