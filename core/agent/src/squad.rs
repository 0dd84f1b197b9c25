//! What the bot knows of its squad, and what it tells them.

use glam::Vec3;
use hindbrain_model::{Bulletin, Capsule, EntityId, Relation, Sighting, Time};
use serde::{Deserialize, Serialize};

use crate::situation::Situation;

pub(crate) const BULLETIN_S: f32 = 0.4;
/// News that has not been renewed for this long is of a mate that has died or left.
const STALE_S: f32 = 2.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Squad {
    /// Each mate's latest, and when it came.
    #[serde(skip)]
    pub news: Vec<(Bulletin, Time)>,
    born_at: Option<Time>,
    spoke_at: Option<Time>,
}

/// A living member of the bot's squad.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Mate<'a> {
    pub id: EntityId,
    pub shape: Capsule,
    pub velocity: Vec3,
    /// The last that it said in this life, if that has reached the bot.
    pub news: Option<&'a Bulletin>,
}

impl Squad {
    pub fn update(&mut self, situation: &Situation) {
        self.born_at.get_or_insert(situation.now);
        self.news.retain(|(_, came_at)| situation.since(*came_at) < STALE_S);
        for bulletin in &situation.percept.bulletins {
            self.news.retain(|(old, _)| old.from != bulletin.from);
            self.news.push((bulletin.clone(), situation.now));
        }
    }

    pub fn mates<'a>(&'a self, situation: &'a Situation) -> impl Iterator<Item = Mate<'a>> + Clone {
        situation.percept.squad.iter().filter_map(|&id| self.mate(situation, id))
    }

    fn mate<'a>(&'a self, situation: &'a Situation, id: EntityId) -> Option<Mate<'a>> {
        let body = situation.percept.contact(id).filter(|it| it.relation == Relation::Ally)?;
        let mut news = self.news.iter().map(|(bulletin, _)| bulletin);
        let news = news.find(|it| (it.from, it.life) == (id, body.life));
        Some(Mate { id, shape: body.shape, velocity: body.velocity, news })
    }

    /// The enemies that mates have reported, though the mate may since have died.
    pub fn sightings(&self) -> impl Iterator<Item = Sighting> + Clone {
        self.news.iter().filter_map(|(bulletin, _)| bulletin.enemy)
    }

    /// The mate that has lived longest, unless the bot has. It is the best placed and armed as a
    /// rule, and stays so until it dies.
    pub fn point_man<'a>(&'a self, situation: &'a Situation) -> Option<Mate<'a>> {
        let (mut eldest, mut seniority) = (None, (self.born_at?, situation.me.id));
        for (news, _) in
            self.news.iter().filter(|(it, _)| situation.percept.squad.contains(&it.from))
        {
            if (news.born_at, news.from) < seniority
                && let Some(mate) = self.mate(situation, news.from).filter(|it| it.news.is_some())
            {
                (eldest, seniority) = (Some(mate), (news.born_at, news.from));
            }
        }
        eldest
    }

    /// Whom a roaming bot keeps within support of: the point man, who keeps near the nearest.
    pub fn anchor(&self, situation: &Situation) -> Option<Vec3> {
        self.point_man(situation).map(|mate| mate.shape.feet).or_else(|| self.nearest(situation))
    }

    pub fn nearest(&self, situation: &Situation) -> Option<Vec3> {
        let distance = |feet: &Vec3| feet.distance_squared(situation.feet());
        let places = self.mates(situation).map(|mate| mate.shape.feet);
        places.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The part that is about the bot itself, if it is time to speak.
    pub fn bulletin(&mut self, situation: &Situation) -> Option<Bulletin> {
        if situation.percept.squad.is_empty() || situation.is_within(BULLETIN_S, self.spoke_at) {
            return None;
        }
        let me = situation.me;
        Some(Bulletin {
            from: me.id,
            life: me.life,
            said_at: *self.spoke_at.insert(situation.now),
            born_at: self.born_at?,
            health: me.health + me.armour,
            eye: me.eye,
            facing: me.view.direction(),
            ..Bulletin::default()
        })
    }
}
