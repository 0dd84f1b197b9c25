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
