//! All that another brain would need to take over a match.

use std::{collections::BTreeMap, sync::Arc};

use hindbrain_model::{BotSpec, Changes, EntityId, Rules, Snapshots, TickBatch};

/// What a brain has been sent.
pub(crate) enum Step {
    Change(Changes),
    Think(TickBatch),
}

#[derive(Default)]
pub(crate) struct Backup {
    /// In lockstep, all that has been sent since the rest was true. Sent again, it makes the minds
    /// exactly what they were.
    pub journal: Option<Vec<Step>>,
    rules: Option<Arc<Rules>>,
    pub bots: BTreeMap<EntityId, BotSpec>,
    pub copy: Snapshots,
    /// A tick has been answered since the copy was made.
    pub is_behind: bool,
}

impl Backup {
    pub fn new(lockstep: bool) -> Self {
        Self { journal: lockstep.then(Vec::new), ..Self::default() }
    }

    pub fn everything(&self) -> Changes {
        Changes {
            rules: self.rules.clone(),
            bots: self.bots.values().cloned().collect(),
            ..Changes::default()
        }
    }

    pub fn note_change(&mut self, changes: Changes) {
        match self.journal.as_mut().filter(|_| self.is_behind) {
            Some(journal) => journal.push(Step::Change(changes)),
            None => self.apply(changes),
        }
    }

    pub fn note_tick(&mut self, batch: &TickBatch) {
        self.is_behind = true;
        match &mut self.journal {
            Some(journal) => journal.push(Step::Think(TickBatch {
                moment: batch.moment,
                overlay: Arc::clone(&batch.overlay),
                percepts: batch.percepts.clone(),
                ..TickBatch::default()
            })),
            None => self.copy.outlive(batch.moment, |bot| batch.life_of(bot)),
        }
    }

    pub fn note_copy(&mut self, copy: Snapshots) {
        for step in self.journal.as_mut().map(std::mem::take).unwrap_or_default() {
            if let Step::Change(changes) = step {
                self.apply(changes);
            }
        }
        self.copy = copy;
        self.is_behind = false;
    }

    fn apply(&mut self, changes: Changes) {
        self.rules = changes.rules.or(self.rules.take());
        let has_new_mind =
            |bot: &&BotSpec| self.bots.get(&bot.id).is_none_or(|old| old.mind != bot.mind);
        let afresh: Vec<_> = changes.bots.iter().filter(has_new_mind).map(|bot| bot.id).collect();
        self.copy
            .bots
            .retain(|kept| !changes.removed.contains(&kept.bot) && !afresh.contains(&kept.bot));
        self.bots.retain(|id, _| !changes.removed.contains(id));
        self.bots.extend(changes.bots.into_iter().map(|bot| (bot.id, bot)));
    }
}
