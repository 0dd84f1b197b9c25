//! Everything that the service has accepted, as one set of declarations to open with again.

use std::collections::BTreeSet;

use prost::Message;

use crate::pb;

/// The most that one message may name.
const MAX_NAMES: usize = 4096;

/// Leaves `kept` saying what the two would, sent one after the other.
pub(crate) fn merge(kept: &mut pb::Declarations, later: pb::Declarations) {
    // No `..`, so that a list added to the protocol cannot be forgotten.
    let pb::Declarations {
        kinds,
        weapons,
        sounds,
        relations,
        profiles,
        item_spots,
        bots,
        orders,
        removed_bots,
        names,
        actions,
        pieces,
        removed_pieces,
        abilities,
        commands,
        cancelled_commands,
        queries,
        shapes,
        removed_shapes,
    } = later;
    kept.pieces.retain(|piece| !removed_pieces.contains(&piece.id));
    replace(&mut kept.pieces, pieces, |piece| piece.id);
    replace(&mut kept.kinds, kinds, |kind| kind.id);
    replace(&mut kept.abilities, abilities, |ability| ability.id);
    kept.shapes.retain(|shape| !removed_shapes.contains(&shape.id));
    replace(&mut kept.shapes, shapes, |shape| shape.id);
    // These stay until their outcomes come, which is with the intents that settle a cancellation.
    // An id that is in use is ignored, unless the same message cancels it.
    let mut ids: BTreeSet<_> = kept.commands.iter().map(|command| command.id).collect();
    cancelled_commands.iter().for_each(|id| _ = ids.remove(id));
    kept.commands.extend(commands.into_iter().filter(|command| ids.insert(command.id)));
    kept.queries.extend(queries);
    replace(&mut kept.actions, actions, |action| action.id);
    replace(&mut kept.weapons, weapons, |weapon| weapon.id);
    replace(&mut kept.sounds, sounds, |sound| sound.id);
    replace(&mut kept.item_spots, item_spots, |spot| spot.id);
    replace(&mut kept.relations, relations, |pair| {
        (pair.team.min(pair.other_team), pair.team.max(pair.other_team))
    });
    profiles.into_iter().for_each(|profile| add_profile(&mut kept.profiles, profile));
    kept.bots.retain(|bot| !removed_bots.contains(&bot.id));
    kept.orders.retain(|order| !removed_bots.contains(&order.bot));
    replace(&mut kept.bots, bots, |bot| bot.id);
    replace(&mut kept.orders, orders, |order| order.bot);
    replace(&mut kept.names, names, |named| named.id);
    kept.names.drain(..kept.names.len().saturating_sub(MAX_NAMES));
}

/// The ids of the commands that have ended in one tick, and of the queries that were answered.
pub(crate) struct Outcomes {
    ended: Vec<u64>,
    answered: BTreeSet<u64>,
}

impl Outcomes {
    pub fn of(intents: &pb::Intents) -> Option<Self> {
        let ended: Vec<_> = intents.events.iter().filter_map(|event| event.command).collect();
        let answered: BTreeSet<_> = intents.answers.iter().map(|answer| answer.id).collect();
        (ended.len() + answered.len() > 0).then_some(Self { ended, answered })
    }

    pub fn close(&self, kept: &mut pb::Declarations) {
        for id in &self.ended {
            let oldest = kept.commands.iter().position(|command| command.id == *id);
            if let Some(at) = oldest {
                kept.commands.remove(at);
            }
        }
        kept.queries.retain(|query| !self.answered.contains(&query.id));
    }
}

fn replace<T, K: PartialEq>(kept: &mut Vec<T>, later: Vec<T>, key: impl Fn(&T) -> K) {
    for entry in later {
        kept.retain(|old| key(old) != key(&entry));
        kept.push(entry);
    }
}

/// A profile starts from its base as that stood at the time, so an old version that another was
/// built on has to stay.
fn add_profile(kept: &mut Vec<pb::Profile>, mut profile: pb::Profile) {
    if profile.base == profile.name
        && let Some(at) = kept.iter().rposition(|old| old.name == profile.name)
        && !kept[at + 1..].iter().any(|later| later.base == profile.name)
    {
        profile.base.clear();
        let _ = kept[at].merge(profile.encode_to_vec().as_slice());
        return;
    }
    kept.push(profile);
    // From the newest back: a name is settled once it is met, until another names it as its base.
    let mut settled = BTreeSet::new();
    kept.reverse();
    kept.retain(|old| {
        let matters = settled.insert(old.name.clone());
        if matters {
            settled.remove(&old.base);
        }
        matters
    });
    kept.reverse();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bot_that_is_removed_and_added_again_loses_its_order() {
        let bot = |id| pb::Bot { id, ..Default::default() };
        let order = |bot| pb::Order { bot, ..Default::default() };
        let mut kept = pb::Declarations {
            bots: vec![bot(1), bot(2)],
            orders: vec![order(1), order(2)],
            ..Default::default()
        };
        merge(
            &mut kept,
            pb::Declarations { removed_bots: vec![1], bots: vec![bot(1)], ..Default::default() },
        );
        assert_eq!((kept.bots, kept.orders), (vec![bot(2), bot(1)], vec![order(2)]));
    }

    #[test]
    fn only_the_versions_of_a_profile_that_matter_are_kept() {
        let profile = |name: &str, base: &str, strafe, dodge| pb::Profile {
            name: name.into(),
            base: base.into(),
            strafe,
            dodge,
            ..Default::default()
        };
        let mut kept = Vec::new();
        add_profile(&mut kept, profile("a", "expert", Some(0.1), None));
        add_profile(&mut kept, profile("b", "a", None, None));
        for step in 0..9 {
            add_profile(&mut kept, profile("a", "novice", Some(0.2), None));
            add_profile(&mut kept, profile("a", "a", None, Some(step as f32)));
        }
        let expected = [
            profile("a", "expert", Some(0.1), None),
            profile("b", "a", None, None),
            profile("a", "novice", Some(0.2), Some(8.0)),
        ];
        assert_eq!(kept, expected);

        for _ in 0..9 {
            add_profile(&mut kept, profile("a", "novice", None, None));
            add_profile(&mut kept, profile("b", "a", None, None));
        }
        assert_eq!(kept.len(), 2);
    }
}
