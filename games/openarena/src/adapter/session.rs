//! Playing one map: a tick to Hindbrain after each frame, and its answer applied before the next.

use std::collections::BTreeMap;

use hindbrain_sdk::{Controls, Error, Match, pb};

use super::{
    connection::{Connection, Extras},
    controller::Frame,
    ctf::{Captains, Duty},
    movers::Movers,
    roster::Roster,
    tick::{self, TickBuilder},
};
use crate::{
    engine::Engine,
    game::{
        catalogue::{self, items},
        fog::{self, Fog},
        rules::Rules,
        world::World,
    },
};

pub struct Session {
    pub rules: Rules,
    pub world: World,
    pub fog: Vec<Fog>,
    pub connection: Connection,
    /// The answers since the last tick was sent: each one's tick, and what the bots perceived.
    pub percepts: Vec<(u64, Vec<pb::Percept>)>,
    /// Hindbrain's notices since the last frame began.
    pub notices: Vec<pb::Notice>,
    /// Why the service last refused a request.
    pub refusal: Option<String>,
    round: u32,
    playing: Option<Playing>,
    controls: Controls,
}

/// An open match, and what has been declared to it.
struct Playing {
    game: Match,
    movers: Movers,
    ticks: u64,
    bots: BTreeMap<usize, pb::Bot>,
    /// The kind of each item spot, by its entity's index.
    spots: Vec<Option<tick::Spot>>,
    captains: Captains,
}

impl Session {
    pub fn new(engine: Engine, rules: Rules, round: u32, extras: Extras) -> Self {
        let map_file = engine.read_file(&format!("maps/{}.bsp", rules.map)).unwrap_or_default();
        Self {
            world: World::new(rules.slots),
            fog: fog::read(engine, &map_file),
            connection: Connection::new(map_file, extras),
            percepts: Vec::new(),
            rules,
            notices: Vec::new(),
            refusal: None,
            round,
            playing: None,
            controls: Controls::default(),
        }
    }

    pub fn restart(&mut self, round: u32) {
        self.round = round;
        self.world = World::new(self.rules.slots);
        self.controls = Controls::default();
        if let Some(playing) = &mut self.playing {
            playing.captains = Captains::default();
        }
    }

    pub fn is_connected(&self) -> bool {
        self.playing.as_ref().is_some_and(|playing| playing.game.is_connected())
    }

    /// None while the service is lost: the last intent is kept, but soon expires.
    pub fn intent(&self, slot: usize) -> Option<&pb::Intent> {
        self.controls.intent(slot as u64).filter(|_| self.is_connected())
    }

    /// The number of the last tick sent.
    pub fn tick_number(&self) -> u64 {
        self.playing.as_ref().map_or(0, |playing| playing.ticks)
    }

    pub fn duty(&self, slot: usize) -> Option<Duty> {
        self.playing.as_ref()?.captains.duty(slot)
    }

    /// In place of the order that the module gives.
    pub fn order(&mut self, order: pb::Order) {
        if let Some(playing) = &mut self.playing {
            playing.game.declare(pb::Declarations { orders: vec![order], ..Default::default() });
        }
    }

    pub fn check_profile(&self, profile: &str) -> Result<(), String> {
        let Some(playing) = &self.playing else { return Ok(()) };
        let own = self.rules.own_profile.iter().map(|own| &own.name);
        let known: Vec<&str> = playing
            .game
            .service()
            .iter()
            .flat_map(|service| &service.profiles)
            .chain(own)
            .map(String::as_str)
            .collect();
        if known.contains(&profile) {
            return Ok(());
        }
        Err(format!("unknown profile {profile:?}; use one of {}", known.join(", ")))
    }

    pub fn connect(&mut self, engine: Engine) {
        if let Some(opened) = self.connection.advance(engine, &self.rules) {
            self.playing = Some(Playing {
                movers: opened.movers,
                game: opened.game,
                ticks: 0,
                bots: BTreeMap::new(),
                spots: Vec::new(),
                captains: Captains::default(),
            });
        }
    }

    /// Sends the world as it now is. In lockstep it waits for the answer.
    pub fn report(&mut self, engine: Engine, roster: &Roster) {
        let Some(playing) = &mut self.playing else { return };
        playing.declare_bots(roster);
        playing.declare_spots(&self.world);
        if self.rules.is_capture_the_flag {
            // One by one, so that an order for a bot that was refused holds up no other.
            for order in playing.captains.review(&self.world, roster) {
                playing
                    .game
                    .declare(pb::Declarations { orders: vec![order], ..Default::default() });
            }
        }
        playing.ticks += 1;
        let builder = TickBuilder {
            engine,
            rules: &self.rules,
            world: &self.world,
            roster,
            movers: &playing.movers,
        };
        let tick = pb::Tick {
            number: playing.ticks,
            round: self.round,
            overlay: Some(pb::Overlay {
                fog: self.fog.iter().map(tick::fog).collect(),
                ..playing.movers.overlay(&self.world)
            }),
            empty_item_spots: tick::empty_spots(&playing.spots, &self.world),
            ..builder.to_tick()
        };
        if self.rules.lockstep {
            let answer = playing.game.step_blocking(tick);
            self.accept(engine, answer);
        } else {
            playing.game.send(tick);
        }
    }

    /// Gives every bot its input for the coming frame.
    pub fn drive(&mut self, engine: Engine, roster: &mut Roster) {
        self.notices.clear();
        while let Some(answer) = self.playing.as_mut().and_then(|open| open.game.poll().transpose())
        {
            self.accept(engine, answer);
        }
        while let Some(event) = self.playing.as_mut().and_then(|open| open.game.take_event()) {
            self.connection.follow(engine, event, &self.rules);
        }
        for (&slot, bot) in &mut roster.bots {
            let Some(me) = engine.player(slot) else { continue };
            let is_swimming = self.world.players.get(slot).is_some_and(|seen| seen.is_swimming);
            let frame =
                Frame { now_ms: self.world.now_ms, seconds: self.rules.frame_s, is_swimming };
            let control = self.controls.take(slot as u64, me.life, self.world.now_s());
            engine.submit(slot, &bot.controller.input(engine, frame, &me, control));
        }
    }

    fn accept(&mut self, engine: Engine, answer: Result<pb::Intents, Error>) {
        match answer {
            Ok(mut intents) => {
                for notice in intents.notices.drain(..) {
                    engine.say(&notice.text);
                    self.notices.push(notice);
                }
                if let Some(playing) =
                    self.playing.as_mut().filter(|_| self.rules.is_capture_the_flag)
                {
                    playing.captains.listen(&self.world, &intents.percepts);
                }
                self.percepts.push((intents.tick, std::mem::take(&mut intents.percepts)));
                self.controls.accept(intents);
            }
            Err(Error::Refused(cause)) => {
                engine.say(&format!("the service refused this: {cause}"));
                self.refusal = Some(cause);
            }
            Err(fault) => {
                self.playing = None;
                self.controls = Controls::default();
                self.connection.lose(engine, fault.to_string());
            }
        }
    }
}

impl Playing {
    /// Each bot is declared by itself, so that one with an unknown profile holds up no other.
    fn declare_bots(&mut self, roster: &Roster) {
        let gone = self.bots.extract_if(.., |&slot, _| !roster.has(slot));
        let removed_bots: Vec<u64> = gone.map(|(_, bot)| bot.id).collect();
        if !removed_bots.is_empty() {
            self.game.declare(pb::Declarations { removed_bots, ..Default::default() });
        }
        for (&slot, bot) in &roster.bots {
            let (known, profile) = (self.bots.get(&slot), catalogue::profiles::name(&bot.profile));
            if known.is_some_and(|known| known.name == bot.name && known.profile == profile) {
                continue;
            }
            let (id, name, profile) = (slot as u64, bot.name.clone(), profile.to_owned());
            let declared = pb::Bot { id, name, profile, ..Default::default() };
            let task = Some(pb::order::Task::Roam(pb::Roam {}));
            self.game.declare(pb::Declarations {
                bots: vec![declared.clone()],
                orders: vec![pb::Order { bot: id, task, ..Default::default() }],
                ..Default::default()
            });
            self.bots.insert(slot, declared);
            self.captains.forget(slot);
        }
    }

    /// Items drop to the floor after the map starts, and some first appear much later.
    fn declare_spots(&mut self, world: &World) {
        self.spots.resize(self.spots.len().max(world.entities.len()), None);
        let mut item_spots = Vec::new();
        for (index, item) in world.things() {
            let (id, known) = (index as u32, &mut self.spots[index]);
            if known.is_none_or(|known| known.kind != item.model)
                && let Some(spot) = items::spot(id, item)
            {
                *known = Some(tick::Spot { kind: spot.kind, position: item.position });
                item_spots.push(spot);
            }
        }
        if !item_spots.is_empty() {
            self.game.declare(pb::Declarations { item_spots, ..Default::default() });
        }
    }
}
