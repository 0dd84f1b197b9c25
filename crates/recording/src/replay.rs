//! Running a match's records through the services again.

use std::collections::BTreeMap;

use actix::{System, SystemRunner};
use hindbrain_brain::{Brain, Local, Minds};
use hindbrain_geometry::{Cache, Geometry, Library};
use hindbrain_model::limits;
use hindbrain_ops::metrics::plain_name;
use hindbrain_proto::{
    recording::v1::{Answered, Start, record::Event},
    v1 as pb,
};
use hindbrain_wire::{Declared, LevelName, LevelSource, Upload};
use hindbrain_world::{Game, World};

use crate::{
    Error, Record,
    frame::{Frame, Framer},
};

pub(crate) type LocalGame =
    Game<<Library as Geometry>::Session, <Local<Library> as Brain>::Session>;

#[derive(Clone, Default)]
pub struct ReplayOptions {
    pub cache: Cache,
    /// Needed for a match that had custom minds.
    pub minds: Minds,
    /// Every bot gets this profile in place of its own: a name, and its settings unless built in.
    pub profile: Option<(String, Option<pb::Profile>)>,
}

/// It runs on the calling thread, which must have no async runtime of its own.
pub struct Replay {
    // Before the system, so that its actors are dropped first.
    stage: Stage,
    system: SystemRunner,
    options: ReplayOptions,
    start: Start,
    level: Option<LevelSource>,
    framer: Framer,
}

enum Stage {
    Unopened,
    Uploading(Upload),
    Playing(Box<LocalGame>),
}

/// One answered tick, run again.
pub struct Step<'a> {
    /// The first way in which the new intents are not the recorded ones.
    pub difference: Option<Difference>,
    game: &'a LocalGame,
    framer: &'a Framer,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Difference {
    pub tick: u64,
    pub time_s: f64,
    pub bot: String,
    /// Each part that differs: its name, as recorded, and as replayed.
    pub parts: Vec<(&'static str, String, String)>,
}

impl Step<'_> {
    pub fn time_s(&self) -> f64 {
        self.game.tick().moment.time
    }

    /// Everything about the tick. It takes longer to make than the tick did to run.
    pub fn frame(&self) -> Frame {
        self.framer.frame(self.game, self.difference.is_some())
    }
}

impl Replay {
    pub fn new(options: ReplayOptions) -> Self {
        Self {
            stage: Stage::Unopened,
            system: System::new(),
            options,
            start: Start::default(),
            level: None,
            framer: Framer::default(),
        }
    }

    /// How the match opened, once that record has been fed.
    pub fn start(&self) -> &Start {
        &self.start
    }

    /// The level and all that has been declared, once the level's last chunk has been fed.
    pub fn opened(&self) -> Result<(&LevelSource, &Declared), Error> {
        match (&self.level, &self.stage) {
            (Some(level), Stage::Playing(game)) => Ok((level, game.declared())),
            _ => Err(Error::NoLevel),
        }
    }

    /// Takes the next record. If that is an answered tick, says how it goes this time.
    pub fn feed(&mut self, record: &Record) -> Result<Option<Step<'_>>, Error> {
        match (&record.event, &mut self.stage) {
            (None | Some(Event::End(_)), _) => {}
            (Some(Event::Start(start)), Stage::Unopened) => {
                self.start = start.clone();
                let open = start.open.clone().unwrap_or_default();
                let space = Declared::new(&open.settings.unwrap_or_default())?.space();
                self.stage =
                    Stage::Uploading(Upload::new(LevelName::new(&open.level, space)?, |_| None));
            }
            (Some(Event::Chunk(chunk)), Stage::Uploading(upload)) => {
                upload.add(chunk)?;
                if upload.is_complete() {
                    self.open()?;
                }
            }
            (Some(Event::Declared(declarations)), Stage::Playing(game)) => {
                self.framer.learn_names(declarations);
                self.system
                    .block_on(game.declare(&self.options.recast(declarations.clone())))??;
            }
            (Some(Event::Answered(answered)), Stage::Playing(_)) => {
                return self.answer(answered).map(Some);
            }
            _ => return Err(Error::Refused("its records are out of order".to_owned())),
        }
        Ok(None)
    }

    fn open(&mut self) -> Result<(), Error> {
        let Stage::Uploading(upload) = std::mem::replace(&mut self.stage, Stage::Unopened) else {
            return Ok(());
        };
        let (level, open) = (upload.finish(), self.start.open.clone().unwrap_or_default());
        // Routes change no decision, and are worth seeing.
        let settings = pb::MatchSettings {
            lockstep: true,
            route_corners: limits::ROUTE_CORNERS,
            ..open.settings.unwrap_or_default()
        };
        let declarations = self.options.recast(open.declarations.unwrap_or_default());
        self.framer.learn_names(&declarations);

        let library = Library::new(self.options.cache.clone());
        let world = World::new(
            library.clone(),
            Local { geometry: library, minds: self.options.minds.clone() },
        );
        let mut game = self.system.block_on(world.open(
            &level,
            &settings.name,
            Declared::new(&settings)?,
            &declarations,
        ))?;
        self.system.block_on(game.resume(&open.handover));
        (self.level, self.stage) = (Some(level), Stage::Playing(Box::new(game)));
        Ok(())
    }

    fn answer(&mut self, answered: &Answered) -> Result<Step<'_>, Error> {
        let Stage::Playing(game) = &mut self.stage else { return Err(Error::NoLevel) };
        answered.ticks.iter().try_for_each(|tick| game.accept(tick).map(drop))?;
        let (mut replayed, _) = self.system.block_on(game.answer(None))?;
        self.framer.follow(game);

        let corners = self
            .start
            .open
            .as_ref()
            .and_then(|open| open.settings.as_ref())
            .map_or(0, |settings| settings.route_corners);
        replayed
            .intents
            .iter_mut()
            .filter_map(|intent| intent.r#move.as_mut())
            .for_each(|movement| movement.corners.truncate(corners as usize));
        let recorded = answered.intents.as_ref().map_or(&[][..], |intents| &intents.intents);
        let differing = (0..recorded.len().max(replayed.intents.len()))
            .map(|index| (recorded.get(index), replayed.intents.get(index)));
        let difference = differing.filter(|(then, now)| then != now).map(|(then, now)| {
            let [then_parts, now_parts] =
                [then, now].map(|intent| describe(&intent.cloned().unwrap_or_default()));
            let parts = then_parts
                .into_iter()
                .zip(now_parts.into_values())
                .filter(|((_, then), now)| then != now);
            Difference {
                tick: replayed.tick,
                time_s: game.tick().moment.time,
                bot: self.framer.name_of(game, then.or(now).map_or(0, |intent| intent.bot)),
                parts: parts.map(|((part, then), now)| (part, then, now)).collect(),
            }
        });
        let difference = { difference }.next();
        Ok(Step { difference, game, framer: &self.framer })
    }
}

impl ReplayOptions {
    fn recast(&self, mut declarations: pb::Declarations) -> pb::Declarations {
        if let Some((name, settings)) = &self.profile {
            declarations.profiles.extend(settings.clone());
            declarations.bots.iter_mut().for_each(|bot| bot.profile.clone_from(name));
        }
        declarations
    }
}

fn describe(intent: &pb::Intent) -> BTreeMap<&'static str, String> {
    let (movement, look) =
        (intent.r#move.clone().unwrap_or_default(), intent.look.unwrap_or_default());
    let (fire, status, actions) = (
        intent.fire.unwrap_or_default(),
        intent.status.unwrap_or_default(),
        intent.actions.unwrap_or_default(),
    );
    let point = |point: Option<pb::Vec3>| {
        point.map_or("none".to_owned(), |point| format!("({}, {}, {})", point.x, point.y, point.z))
    };
    let reason = |reason: pb::Reason| plain_name(reason.as_str_name(), "REASON_");
    let id = |id: Option<u64>| id.map_or("none".to_owned(), |id| id.to_string());
    BTreeMap::from([
        (
            "state",
            format!(
                "{} ({})",
                plain_name(status.state().as_str_name(), "STATE_"),
                reason(status.reason())
            ),
        ),
        ("withheld shot", reason(status.withheld_shot())),
        ("ignored sound", reason(status.ignored_sound())),
        (
            "order",
            format!(
                "{} {}",
                status.order_revision,
                plain_name(status.order_status().as_str_name(), "ORDER_STATUS_")
            ),
        ),
        ("move", format!("{} along {}", movement.speed, point(movement.direction))),
        (
            "route",
            movement
                .corners
                .iter()
                .map(|&corner| point(Some(corner)))
                .chain(movement.link.map(|link| format!("link {}", link.id)))
                .collect(),
        ),
        ("look", format!("yaw {}, elevation {}", look.yaw, look.elevation)),
        ("aim point", point(look.point)),
        ("target", id(fire.target)),
        ("weapon", id(fire.weapon.map(u64::from))),
        (
            "trigger",
            format!("{}, {} presses", if fire.trigger { "down" } else { "up" }, actions.presses),
        ),
        ("jumps", actions.jumps.to_string()),
    ])
}
