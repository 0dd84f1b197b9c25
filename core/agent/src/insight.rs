//! Saying what the bot knows, for a game or a recording that asks.

use hindbrain_model::{Answers, Insight, KnownEnemy};

use crate::{Faculties, Situation};

impl Faculties {
    pub(crate) fn insight(&self, situation: &Situation, answers: &Answers) -> Insight {
        let belief = self.wishes.belief.clone();
        let likeliest = belief.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|&(place, _)| place);
        let target = self.memory.target().map(|target| target.id);
        let own = self.memory.tracks().map(|track| KnownEnemy {
            id: track.id,
            how: Some(track.sense()),
            perceived_at: track.perceived_at,
            position: track.shape.feet,
            likeliest: likeliest
                .filter(|_| Some(track.id) == target && !track.is_perceived(situation))
                .unwrap_or(track.shape.feet),
            is_visible: track.is_visible(),
            is_target: Some(track.id) == target,
        });
        let told =
            self.squad.sightings().filter(|it| !self.memory.saw_die(it)).map(|it| KnownEnemy {
                id: it.id,
                how: None,
                perceived_at: it.at,
                position: it.shape.feet,
                likeliest: it.shape.feet,
                is_visible: false,
                is_target: Some(it.id) == target,
            });
        let mut enemies: Vec<_> = own.chain(told).collect();
        enemies.sort_by(|a, b| a.id.cmp(&b.id).then(b.perceived_at.total_cmp(&a.perceived_at)));
        enemies.dedup_by_key(|enemy| enemy.id);
        // Until a mate has spoken, it cannot tell who has lived longest.
        let has_heard = self.squad.mates(situation).any(|mate| mate.news.is_some());
        let point_man = self.squad.point_man(situation).map_or(situation.me.id, |mate| mate.id);
        Insight {
            enemies,
            belief,
            stack: Vec::new(),
            candidates: answers.tactical.candidates.clone(),
            point_man: has_heard.then_some(point_man),
            claim: self.wishes.claim,
            leash: self.orders.leash(situation).map(|leash| (leash.anchor, leash.length)),
            obstruction: self.weapons.obstruction(),
            aims_at_place: self.weapons.aims_at_place(),
        }
    }
}
