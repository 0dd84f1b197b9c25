//! Percepts on their way to brain, and decisions on their way back.

use std::cell::RefCell;

use bytes::Bytes;
use hindbrain_model::{Bulletin, Contact, Percept, TickBatch, limits};

use super::{
    OverlayStream,
    codec::{Reader, Shared, Writer, fields},
};
use crate::invalid::{Checked, invalid};

thread_local! {
    static SHARED: RefCell<(Shared<Contact>, Shared<Bulletin>)> = RefCell::default();
}

fields! {
    Percept, put_own, fill_own, without contacts, bulletins;
    me, blind, gone, sounds, hurts, hits, items, leader_fired, traits, attack_token, flank,
    suspicion, was_woken, give_way, squad, brief,
}

fn with_shared<T>(job: impl FnOnce(&mut Shared<Contact>, &mut Shared<Bulletin>) -> T) -> T {
    SHARED.with_borrow_mut(|(bodies, bulletins)| {
        bodies.clear();
        bulletins.clear();
        job(bodies, bulletins)
    })
}

pub fn write_percepts(overlays: &mut OverlayStream, batch: &TickBatch) -> Bytes {
    let mut out = Writer::with_room_for(320 * batch.percepts.len());
    overlays.write(&mut out, &batch.overlay);
    out.put(&(batch.moment, &batch.traced_bot, batch.percepts.len()));
    with_shared(|bodies, bulletins| {
        for percept in &batch.percepts {
            put_own(&mut out, percept);
            out.put(&percept.contacts.len());
            for contact in &percept.contacts {
                let Contact { relation, sense, exposed, .. } = Contact::default();
                bodies.put(&mut out, contact.id, &Contact { relation, sense, exposed, ..*contact });
                out.put(&(contact.relation, contact.sense, contact.exposed));
            }
            out.put(&percept.bulletins.len());
            percept.bulletins.iter().for_each(|it| bulletins.put(&mut out, it.from, it));
        }
    });
    out.finish()
}

pub fn read_percepts(
    bytes: &[u8],
    overlays: &mut OverlayStream,
    batch: &mut TickBatch,
) -> Checked<()> {
    let from = &mut Reader::new(bytes);
    overlays.read(from)?;
    batch.overlay = overlays.overlay().clone();
    (batch.moment, batch.traced_bot) = from.take()?;
    batch.percepts.resize_with(from.count("percepts", limits::BOTS)?, Percept::default);
    with_shared(|bodies, bulletins| {
        for percept in &mut batch.percepts {
            fill_own(from, percept)?;
            percept.contacts.clear();
            for _ in 0..from.count("contacts", limits::ENTITIES)? {
                let (body, (relation, sense, exposed)) = (bodies.take(from)?, from.take()?);
                percept.contacts.push(Contact { relation, sense, exposed, ..body });
            }
            percept.bulletins.clear();
            for _ in 0..from.count("bulletins", limits::EVENTS * limits::BOTS)? {
                percept.bulletins.push(bulletins.take(from)?);
            }
        }
        Ok(())
    })
}

pub fn write_decisions(batch: &TickBatch) -> Bytes {
    let mut out = Writer::with_room_for(160 * batch.decisions.len());
    out.put(&(batch.lacked_geometry, &batch.decisions));
    out.finish()
}

pub fn read_decisions(bytes: &[u8], batch: &mut TickBatch) -> Checked<()> {
    let mut from = Reader::new(bytes);
    batch.lacked_geometry = from.take()?;
    from.fill(&mut batch.decisions)?;
    match (batch.decisions.len(), batch.percepts.len()) {
        (given, bots) if given == bots => Ok(()),
        (given, bots) => Err(invalid!("brain gave {given} decisions for {bots} bots")),
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use hindbrain_model::{Capsule, Parts};

    use super::*;

    fn batch(bots: u8) -> TickBatch {
        let contact = |id: u8, seer: u8| Contact {
            id: id.into(),
            exposed: Parts(seer),
            // One is blurred, and so differs for each bot.
            shape: Capsule {
                feet: Vec3::splat(if id == 3 { seer } else { id }.into()),
                ..Capsule::default()
            },
            ..Contact::default()
        };
        let percept = |seer| Percept {
            contacts: (0..20).map(|id| contact(id, seer)).collect(),
            bulletins: vec![Bulletin { from: 7, health: 40.0, ..Bulletin::default() }],
            ..Percept::default()
        };
        TickBatch { percepts: (0..bots).map(percept).collect(), ..TickBatch::default() }
    }

    #[test]
    fn percepts_arrive_whole_and_a_body_crosses_once() {
        let (mut read, write) =
            (batch(30), |bots| write_percepts(&mut Default::default(), &batch(bots)));
        read_percepts(&write(16), &mut Default::default(), &mut read).unwrap();
        assert_eq!(read, batch(16));
        assert!(write(16).len() - write(15).len() < write(1).len() / 3);
    }

    #[test]
    fn a_message_that_is_cut_or_changed_never_panics() {
        let bytes = write_percepts(&mut Default::default(), &batch(2));
        let read =
            |bytes: &[u8]| read_percepts(bytes, &mut Default::default(), &mut Default::default());
        for at in 0..bytes.len() {
            assert!(read(&bytes[..at]).is_err());
            let _ = read(&[&bytes[..at], &[0xff], &bytes[at + 1..]].concat());
        }
    }
}
