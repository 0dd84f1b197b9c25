//! Telling from one bot's percept and decision what has happened to it.

use glam::Vec3;
use hindbrain_model::{
    BotEvent, BotEventKind as Kind, Contact, Decision, EntityId, OrderStatus, Percept, Relation,
    Rules, Sort, SoundClass, State, Task, Tick, Time,
};

use crate::record::{Record, Spotted};

/// An enemy that is out of sight for this long is lost.
const LOST_AFTER_S: Time = 2.0;
/// Something that stops and starts again within this long has gone on. It is longer than a mind
/// can be set back by a failover.
const QUIET_S: Time = 3.0;
const HURT_EVERY_S: Time = 1.0;
/// A game shows a reload on every tick of it, so only a new one follows a gap.
const BETWEEN_RELOADS_S: Time = 0.3;
/// No two throws come nearer together, though the trigger may be down for several ticks.
const THROW_S: Time = 0.5;
const MOST_SPOTTED: usize = 8;

/// One bot's events in one tick.
struct Teller<'a> {
    bot: EntityId,
    events: &'a mut Vec<BotEvent>,
}

impl Teller<'_> {
    fn tell(&mut self, kind: Kind, subject: Option<EntityId>, place: Vec3) {
        self.events.push(BotEvent { kind, bot: self.bot, subject, place, ..BotEvent::default() });
    }
}

impl Record {
    pub fn observe(
        &mut self,
        rules: &Rules,
        tick: &Tick,
        clock: Time,
        percept: &Percept,
        decision: &Decision,
        events: &mut Vec<BotEvent>,
    ) {
        self.uses.observe(rules, tick.moment.time, clock, percept, &decision.intent, events);
        let teller = &mut Teller { bot: percept.me.id, events };
        self.watch_enemies(clock, percept, decision.intent.target, teller);
        self.watch_senses(tick, clock, percept, decision, teller);
        self.watch_conduct(tick.moment.time, clock, percept, decision, teller);
        self.watch_order(percept, decision, teller);
    }

    fn watch_enemies(
        &mut self,
        clock: Time,
        percept: &Percept,
        target: Option<EntityId>,
        teller: &mut Teller,
    ) {
        let in_sight = |id| percept.contact(id).filter(|it| is_enemy_in_sight(it));
        self.spotted.retain(|enemy| {
            if percept.gone.contains(&enemy.id) {
                teller.tell(Kind::EnemyDown, Some(enemy.id), enemy.place);
                return false;
            }
            match in_sight(enemy.id) {
                Some(seen) => (enemy.place, enemy.seen_at) = (seen.shape.feet, clock),
                // Not being able to look is not losing sight.
                None if percept.blind => enemy.seen_at = clock,
                None => {}
            }
            let is_lost = clock - enemy.seen_at >= LOST_AFTER_S;
            if is_lost {
                teller.tell(Kind::Lost, Some(enemy.id), enemy.place);
            }
            !is_lost
        });
        let is_new = |id: &EntityId| self.spotted.iter().all(|enemy| enemy.id != *id);
        if let Some(&Contact { id, shape, .. }) = target.filter(is_new).and_then(in_sight)
            && self.spotted.len() < MOST_SPOTTED
        {
            self.spotted.push(Spotted { id, place: shape.feet, seen_at: clock, is_told: false });
            teller.tell(Kind::Spotted, Some(id), shape.feet);
        }
    }

    fn watch_senses(
        &mut self,
        tick: &Tick,
        clock: Time,
        percept: &Percept,
        decision: &Decision,
        teller: &mut Teller,
    ) {
        for sound in &percept.sounds {
            let kind = match sound.class {
                SoundClass::Shot | SoundClass::Body | SoundClass::Impact => Kind::HeardSomething,
                SoundClass::Glimpse => Kind::Suspicious,
                SoundClass::Callout | SoundClass::Grenade => continue,
            };
            // The noise of a fight that it is in is no news when that ends.
            if self.keep_up(kind, clock, QUIET_S) && decision.intent.target.is_none() {
                teller.tell(kind, sound.source.map(|source| source.id), sound.position);
            }
        }
        let me = &percept.me;
        if percept.hurts.iter().any(|hurt| hurt.amount > 0.0)
            && !self.has_said(Kind::Hurt, clock - HURT_EVERY_S)
        {
            let attackers = tick.damage.iter().filter(|hit| hit.victim == me.id);
            let mut seen = attackers.filter_map(|hit| percept.contact(hit.attacker?));
            teller.tell(Kind::Hurt, seen.next().map(|attacker| attacker.id), me.shape.feet);
        }
        if let Some(place) = decision.report.grenade
            && self.keep_up(Kind::GrenadeNear, clock, QUIET_S)
        {
            teller.tell(Kind::GrenadeNear, None, place);
        }
    }

    fn watch_conduct(
        &mut self,
        now: Time,
        clock: Time,
        Percept { me, .. }: &Percept,
        Decision { intent, report, .. }: &Decision,
        teller: &mut Teller,
    ) {
        let is_release =
            intent.trigger && self.deeds.threw_at.is_none_or(|when| now - when > THROW_S);
        match report.activity {
            Some((Kind::GrenadeOut, place)) if is_release => {
                self.deeds.threw_at = Some(now);
                teller.tell(Kind::GrenadeOut, intent.target, place);
            }
            Some((Kind::GrenadeOut, _)) => {}
            Some((kind, place)) if self.keep_up(kind, clock, QUIET_S) => {
                teller.tell(kind, intent.target, place);
            }
            _ => {}
        }
        if me.reloading && self.keep_up(Kind::Reloading, clock, BETWEEN_RELOADS_S) {
            teller.tell(Kind::Reloading, None, me.shape.feet);
        }
        if self.stuck.update(me.shape.feet, intent.velocity.length(), clock)
            && self.keep_up(Kind::Stuck, clock, 2.0 * QUIET_S)
        {
            teller.tell(Kind::Stuck, None, me.shape.feet);
        }
        let is_on_order = intent.state == self.order.task.state() || intent.state == State::Idle;
        match intent.state {
            State::Search | State::Investigate => self.is_searching = true,
            State::Pursue | State::Engage | State::Retreat => self.is_searching = false,
            _ if is_on_order
                && std::mem::take(&mut self.is_searching)
                && intent.target.is_none()
                && self.keep_up(Kind::GaveUp, clock, QUIET_S) =>
            {
                teller.tell(Kind::GaveUp, None, me.shape.feet);
            }
            _ => {}
        }
    }

    fn watch_order(&mut self, percept: &Percept, decision: &Decision, teller: &mut Teller) {
        let intent = &decision.intent;
        // A mind that has failed, or is not the stock one, says nothing of its order.
        let Some(status) = intent.order_status else { return };
        self.deeds.is_order_done |= status == OrderStatus::Done;
        self.deeds.order_progress = intent.order_progress;
        self.deeds.is_working = intent.using && status == OrderStatus::Arrived;
        let has_arrived =
            status == OrderStatus::Arrived && matches!(self.order.task, Task::GoTo(_));
        if (self.deeds.is_order_done || has_arrived)
            && !std::mem::replace(&mut self.has_told_of_order, true)
        {
            let subject = match self.order.task {
                Task::Interact(job) => job.entity,
                _ => self.order.quarry(),
            };
            teller.tell(Kind::OrderDone, subject, percept.me.shape.feet);
        }
    }
}

fn is_enemy_in_sight(contact: &Contact) -> bool {
    contact.exposed.any() && (contact.sort, contact.relation) == (Sort::Body, Relation::Enemy)
}
