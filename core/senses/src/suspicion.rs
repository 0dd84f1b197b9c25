//! Enemies that are hard to see. Until a bot is sure of one, its percept has only a glimpse.

use glam::Vec3;
use hindbrain_model::{Contact, Heard, Percept, Relation, Sense, Sort, SoundClass, Tick};

use crate::observer::Observer;

/// From here the bot knows that there is something, and at 1 it knows what.
const GLIMPSED: f32 = 0.35;
/// Being surer than sure lets an enemy pass behind a pillar without being forgotten.
const SUREST: f32 = 1.4;
const FADE_PER_S: f32 = 0.2;
/// With the reaction time, how long an enemy at half visibility takes to make out.
const MAKING_OUT_S: f32 = 0.3;
const INVISIBLE: f32 = 0.05;
/// Past this many, those that have left its sight are forgotten at once.
const MOST_SUSPECTED: usize = 64;

pub(crate) fn glimpse(position: Vec3) -> Heard {
    Heard { class: SoundClass::Glimpse, position, clear_line: true, ..Heard::default() }
}

impl Observer {
    /// Takes the contacts that the bot is not yet sure of out of its percept.
    pub fn doubt(&mut self, tick: &Tick, elapsed: f32, percept: &mut Percept) {
        if percept.blind
            || tick.traits.is_empty() && self.profile.notice_s == 0.0 && self.suspicions.is_empty()
        {
            return;
        }
        let before = std::mem::take(&mut self.suspicions);
        let Percept { me, contacts, sounds, traits, .. } = percept;
        contacts.retain(|contact| {
            let unusual = tick.traits_of(contact.id).filter(|_| contact.relation != Relation::Ally);
            let visibility = unusual.map_or(1.0, |traits| traits.visibility);
            if visibility < INVISIBLE && matches!(contact.sense, Sense::Sight | Sense::Hearing) {
                return false;
            }
            let is_on_trail = !self.has_lost_trail_of(contact.id, contact.life, contact.teleports);
            let is_given_away = contact.sense != Sense::Sight
                || is_on_trail && self.attention.turning_to.contains(&contact.id);
            let needed_s =
                self.time_to_notice(contact, visibility, contact.shape.centre().distance(me.eye));
            if needed_s > 0.0 {
                let level = before
                    .iter()
                    .find(|&&(id, _)| id == contact.id && is_on_trail)
                    .map_or(0.0, |&(_, level)| level)
                    + elapsed / needed_s;
                // One that it was watching is not lost by stepping into a shadow.
                let is_sure =
                    is_given_away || level >= 1.0 || is_on_trail && self.is_watching(contact.id);
                self.suspicions.push((contact.id, if is_sure { SUREST } else { level }));
                if !is_sure {
                    sounds.extend((level >= GLIMPSED).then(|| glimpse(contact.shape.centre())));
                    return false;
                }
            }
            traits.extend(unusual.filter(|_| contact.relation == Relation::Enemy));
            true
        });
        for (id, level) in before {
            let level = level - FADE_PER_S * elapsed;
            if level > 0.0
                && self.suspicions.len() < MOST_SUSPECTED
                && self.suspicions.iter().all(|&(seen, _)| seen != id)
            {
                self.suspicions.push((id, level));
            }
        }
        percept.suspicion =
            self.suspicions.iter().map(|&(_, level)| level.min(1.0)).fold(0.0, f32::max);
    }

    fn time_to_notice(&self, contact: &Contact, visibility: f32, distance: f32) -> f32 {
        if (contact.sort, contact.relation) != (Sort::Body, Relation::Enemy) {
            return 0.0;
        }
        let dimness = (1.0 - visibility).max(0.0) * (MAKING_OUT_S + self.profile.reaction_s);
        (self.profile.notice_s + dimness) / visibility.max(1e-3)
            * (0.75 + distance / self.profile.sight_range_m.max(1.0))
    }
}
