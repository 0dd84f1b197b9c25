//! What each bot can see and hear.
//!
//! This is the only gate between the world and a mind. [`Senses::plan`] lists the sight lines that
//! matter, and [`Senses::perceive`] turns geometry's answers into one percept for each bot. Both
//! work on a slice of the bots, between one [`Senses::begin`] and one [`Senses::finish`].

mod attention;
mod crowd;
mod dormancy;
mod events;
mod grid;
mod hearing;
mod items;
mod observer;
mod right_of_way;
mod sight;
mod squads;
mod suspicion;
mod tokens;

use std::{
    collections::{BTreeMap, VecDeque},
    ops::Range,
};

use glam::Vec3;
use hindbrain_model::{
    BotSpec, Contact, Decision, Entity, EntityId, Heard, Moment, OwnBody, Parts, Percept, Relation,
    Rules, Sense, SightAnswers, SightBatch, Slice, SoundClass, Tick, Time, Viewer, prefetch,
};

pub use events::Past;
use observer::Observer;
use serde::{Deserialize, Serialize};

/// More observers than this would push each other out of the cache.
const PREFETCHED: usize = 32;
/// That one bot may have on their way, and the warnings that it takes in at once.
const MOST_CALLOUTS: usize = 4;

/// One match's senses. Between ticks they can be saved, and carry on elsewhere.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Senses {
    observers: BTreeMap<EntityId, Observer>,
    past: events::Past,
    /// In the order made.
    callouts: VecDeque<Callout>,
    tokens: tokens::AttackTokens,
    right_of_way: right_of_way::RightOfWay,
    #[serde(skip_serializing_if = "squads::Squads::is_fleeting")]
    squads: squads::Squads,
}

/// One tick's sight lines, and what hangs on each. Any match's may be used again for another.
#[derive(Default)]
pub struct Plan {
    pub batch: SightBatch,
    index: attention::Index,
    reveals: attention::Reveals,
    chosen: Vec<u16>,
    /// The callouts that reach their hearers in this tick.
    due: Vec<Callout>,
    /// Who made each of the tick's sounds.
    causes: Vec<Option<events::Cause>>,
    stirrings: Vec<dormancy::Stirring>,
    glimpses: Vec<sight::Glimpse>,
    noises: Vec<hearing::Noise>,
    item_looks: Vec<items::ItemLook>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Callout {
    due: Time,
    caller: EntityId,
    team: u32,
    position: Vec3,
    /// It is of a grenade, and not of an enemy.
    #[serde(default)]
    is_warning: bool,
}

/// What every sense of one bot works from.
struct Vantage<'a> {
    rules: &'a Rules,
    tick: &'a Tick,
    observer: &'a Observer,
    me: &'a OwnBody,
    viewer: Viewer,
    /// Of the bot in the tick, and so of its viewer and its percept.
    index: u16,
}

impl Senses {
    pub fn declare(&mut self, bot: &BotSpec) {
        self.observers.entry(bot.id).or_default().brief(bot);
        self.squads.are_formed = false;
    }

    pub fn remove(&mut self, bot: EntityId) {
        self.observers.remove(&bot);
        self.squads.are_formed = false;
    }

    /// Carries on from a checkpoint, which is not trusted, with the bots that are now declared.
    pub fn resume(&mut self, bots: &[BotSpec]) {
        self.observers.retain(|id, _| bots.binary_search_by_key(id, |bot| bot.id).is_ok());
        self.observers.values_mut().for_each(Observer::check);
        self.callouts.truncate(2 * MOST_CALLOUTS * bots.len());
        self.tokens.truncate(2 * bots.len());
        bots.iter().for_each(|bot| self.declare(bot));
    }

    /// Takes in a tick that was answered after that checkpoint, and the lives that were awake in it.
    pub fn catch_up(&mut self, moment: &Moment, awake: impl Iterator<Item = (EntityId, u32)>) {
        self.pass_to(moment);
        self.past.is_stale = true;
        for (bot, life) in awake {
            self.observers.entry(bot).and_modify(|observer| observer.wake_in(life));
        }
    }

    fn pass_to(&mut self, moment: &Moment) {
        if self.past.is_broken_by(moment) {
            *self = Self { observers: std::mem::take(&mut self.observers), ..Self::default() };
            self.observers.values_mut().for_each(Observer::forget);
        }
    }

    /// Fills in what the game left out of the tick, sets the sleepers apart, and starts a percept
    /// for each of the other bots.
    pub fn begin(
        &mut self,
        rules: &Rules,
        tick: &mut Tick,
        plan: &mut Plan,
        percepts: &mut Vec<Percept>,
    ) {
        self.observers.values().take(PREFETCHED).for_each(prefetch);
        self.pass_to(&tick.moment);
        self.past.complete(tick);

        let Plan {
            batch,
            index,
            reveals,
            due,
            causes,
            stirrings,
            glimpses,
            noises,
            item_looks,
            ..
        } = plan;
        due.clear();
        due.extend(self.callouts.iter().filter(|callout| callout.due <= tick.moment.time));
        batch.viewers.clear();
        batch.looks.clear();
        batch.lines.clear();
        batch.bodies.clear();
        batch.bodies.extend(tick.entities.iter().map(|entity| entity.shape));
        glimpses.clear();
        noises.clear();
        item_looks.clear();
        self.leave_sleepers_out(rules, tick, batch, stirrings);
        causes.clear();
        causes.extend(tick.sounds.iter().map(|sound| self.past.find(tick, sound.cause)));
        index.fill(tick, causes);
        reveals.fill(tick);

        percepts.resize_with(tick.bots.len(), Percept::default);
        for (me, percept) in tick.bots.iter().zip(percepts.iter_mut()) {
            batch.viewers.push(Viewer { eye: me.eye, axis: me.view.direction() });
            percept.clear();
            percept.me.copy_from(me);
        }
        self.tokens.deal(rules, tick, &self.observers, percepts);
        self.right_of_way.deal(rules, tick, &self.observers, percepts);
        self.squads.deal(rules, tick, &mut self.observers, percepts);
    }

    /// Lists the sight lines that these bots need.
    pub fn plan(
        &mut self,
        rules: &Rules,
        tick: &Tick,
        plan: &mut Plan,
        percepts: &mut [Percept],
        slice: Slice,
    ) {
        let Plan {
            batch,
            index: finder,
            reveals,
            chosen,
            due,
            causes,
            glimpses,
            noises,
            item_looks,
            ..
        } = plan;
        let now = tick.moment.time;
        for index in slice.of(percepts.len()) {
            let (me, percept) = (&tick.bots[index], &mut percepts[index]);
            let Some(observer) = self.observers.get_mut(&me.id) else { continue };
            percept.was_woken = std::mem::take(&mut observer.was_woken);
            percept.sounds.extend(observer.woken_by.take().map(suspicion::glimpse));
            let checks_items = observer.is_due_to_look_about(now);

            let viewer = batch.viewers[index];
            let vantage = Vantage { rules, tick, observer, me, viewer, index: index as u16 };
            let told = reveals.told_to(me);
            vantage.choose_entities(finder, &told, chosen);
            vantage.plan_sight(chosen, &told, batch, glimpses, percept);
            vantage.choose_sounds(finder, chosen);
            vantage.plan_hearing(chosen, causes, batch, noises, percept);
            vantage.plan_items(checks_items, batch, item_looks);
            vantage.feel_damage(&self.past, percept);
            let is_for_me = |callout: &&Callout| {
                callout.caller != me.id && rules.relation(me.team, callout.team) == Relation::Ally
            };
            let heard = |class, callout: &Callout| Heard {
                class,
                position: callout.position,
                ..Heard::default()
            };
            let due = || due.iter().filter(is_for_me);
            let warnings =
                due().filter(|it| it.is_warning).map(|it| heard(SoundClass::Grenade, it));
            let latest = due().rfind(|it| !it.is_warning).map(|it| heard(SoundClass::Callout, it));
            percept.sounds.extend(warnings.take(MOST_CALLOUTS).chain(latest));
        }
    }

    /// Finishes these bots' percepts. With no answers, they are told that they could not look.
    pub fn perceive(
        &mut self,
        tick: &Tick,
        plan: &Plan,
        answers: Option<&SightAnswers>,
        percepts: &mut [Percept],
        slice: Slice,
    ) {
        let bots = slice.of(percepts.len());
        if let Some(answers) = answers {
            for glimpse in of_bots(&plan.glimpses, &bots, |glimpse| glimpse.bot) {
                glimpse.resolve(tick, answers, percepts);
            }
            for noise in of_bots(&plan.noises, &bots, |noise| noise.bot) {
                noise.resolve(tick, answers, percepts);
            }
            for look in of_bots(&plan.item_looks, &bots, |look| look.bot) {
                look.resolve(answers, percepts);
            }
        }
        let elapsed = self.past.elapsed_until(tick.moment.time);
        for percept in &mut percepts[bots] {
            percept.blind = answers.is_none();
            percept.contacts.sort_unstable_by_key(|contact| contact.id);
            if let Some(observer) = self.observers.get_mut(&percept.me.id) {
                observer.doubt(tick, elapsed, percept);
                observer.follow_up(tick, percept);
            }
            percept.sounds.sort_by_key(|sound| std::cmp::Reverse(sound.class.rank()));
        }
    }

    /// Ends the tick, and takes note of what each bot will attend to in the next.
    pub fn finish(
        &mut self,
        tick: &Tick,
        plan: &Plan,
        answers: Option<&SightAnswers>,
        decisions: &[Decision],
    ) {
        let now = tick.moment.time;
        if let Some(answers) = answers {
            self.wake_stirred(&plan.stirrings, answers);
        }
        self.past.remember(tick);
        self.callouts.retain(|callout| callout.due > now);
        for (me, Decision { attention, bulletin, .. }) in tick.bots.iter().zip(decisions) {
            let Some(observer) = self.observers.get_mut(&me.id) else { continue };
            observer.attention.clone_from(attention);
            let due = now + Time::from(observer.profile.callout_delay_s);
            if let Some(bulletin) = bulletin {
                self.squads.post(due, bulletin.clone());
            }
            let is_speaking = || {
                self.callouts.iter().filter(|callout| callout.caller == me.id).count()
                    >= MOST_CALLOUTS
            };
            let callout = attention.callout.filter(|_| !is_speaking());
            for (position, is_warning) in [(callout, false), (attention.warning, true)] {
                let (caller, team) = (me.id, me.team);
                self.callouts.extend(position.map(|position| Callout {
                    due,
                    caller,
                    team,
                    position,
                    is_warning,
                }));
            }
        }
    }
}

/// The part of a list, in order of bot, that is about these bots.
fn of_bots<'a, T>(list: &'a [T], bots: &Range<usize>, bot: impl Fn(&T) -> u16) -> &'a [T] {
    let first_of = |index: usize| list.partition_point(|entry| usize::from(bot(entry)) < index);
    &list[first_of(bots.start)..first_of(bots.end)]
}

fn contact(entity: &Entity, relation: Relation, sense: Sense, exposed: Parts) -> Contact {
    let Entity { id, life, teleports, kind, sort, team, shape, velocity } = *entity;
    Contact {
        id,
        life,
        teleports,
        kind,
        sort,
        team,
        relation,
        shape,
        velocity: velocity.unwrap_or_default(),
        sense,
        exposed,
    }
}
