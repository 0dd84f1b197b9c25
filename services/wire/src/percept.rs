//! Percepts, for a game that asks for them.

use hindbrain_model::{Contact, Heard, Hurt, Percept, Sort, SoundClass};
use hindbrain_proto::v1 as pb;

use crate::Space;

pub(crate) fn write_percept(space: Space, percept: &Percept) -> pb::Percept {
    let contact = |contact: &Contact| pb::Contact {
        entity: contact.id,
        kind: contact.sense as i32,
        position: Some(space.vector_out(match contact.sort {
            Sort::Body => contact.shape.feet,
            Sort::Projectile | Sort::Item => contact.shape.centre(),
        })),
    };
    let sound = |sound: Heard| pb::HeardSound {
        kind: sound.class as i32,
        position: Some(space.vector_out(sound.position)),
        clear_line: sound.clear_line,
        source: sound.source.map(|source| source.id),
    };
    let reported = percept.bulletins.iter().filter_map(|bulletin| bulletin.enemy).map(|enemy| {
        Heard { class: SoundClass::Callout, position: enemy.shape.centre(), ..Heard::default() }
    });
    let hit = |hurt: &Hurt| pb::HitTaken {
        amount: hurt.amount,
        direction: hurt.direction.map(|direction| space.direction_out(direction)),
    };
    let item_spots = |present: bool| {
        percept.items.iter().filter(|seen| seen.present == present).map(|seen| seen.spot).collect()
    };
    pb::Percept {
        bot: percept.me.id,
        contacts: percept.contacts.iter().map(contact).collect(),
        sounds: percept.sounds.iter().copied().chain(reported).map(sound).collect(),
        hits_taken: percept.hurts.iter().map(hit).collect(),
        victims: percept.hits.iter().map(|hit| hit.victim).collect(),
        gone: percept.gone.clone(),
        full_item_spots: item_spots(true),
        empty_item_spots: item_spots(false),
    }
}

#[cfg(test)]
mod tests {
    use hindbrain_model::Sense;

    use super::*;

    #[test]
    fn the_model_and_the_protocol_give_each_code_the_same_name() {
        for &sense in Sense::ALL {
            let theirs = pb::ContactKind::try_from(sense as i32).unwrap();
            assert_eq!(format!("{theirs:?}"), format!("{sense:?}"));
        }
        for &class in SoundClass::ALL {
            let theirs = pb::HeardKind::try_from(class as i32).unwrap();
            assert_eq!(format!("{theirs:?}"), format!("{class:?}"));
        }
    }
}
