//! Running a match's records through the core again.

use std::collections::BTreeMap;

use hindbrain_embedded::{EmbeddedMatch, Resources};
use hindbrain_library::{Cache, Library};
use hindbrain_proto::{
    recording::v1::{Answered, Mind, record::Event},
    v1 as pb,
};
use hindbrain_sim::{Minds, SendMind};

use crate::{Error, Record, opening::Opening, plain_name};

#[derive(Clone, Default)]
pub struct ReplayOptions {
    pub cache: Cache,
    /// Needed for a match that had custom minds.
    pub minds: Minds<SendMind>,
    /// Every bot gets this profile in place of its own: a name, and its settings unless built in.
    pub profile: Option<(String, Option<pb::Profile>)>,
    /// The stock mind stands in for every custom one.
    pub stands_in: bool,
}

pub struct Replay {
    game: Option<EmbeddedMatch>,
    options: ReplayOptions,
    opening: Opening,
}

/// One answered tick, run again.
pub struct Step<'a> {
    /// The first way in which the new intents are not the recorded ones.
    pub difference: Option<Difference>,
    game: &'a EmbeddedMatch,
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
    /// Everything about the tick.
    pub fn game(&self) -> &EmbeddedMatch {
        self.game
    }

    /// What each bot perceived this time, in order of id.
    pub(crate) fn minds(&self) -> Vec<(u64, Mind)> {
        self.game
            .context()
            .tick
            .bots
            .iter()
            .map(|me| me.id)
            .zip(self.game.recorded_minds())
            .collect()
    }
}

impl Replay {
    pub fn new(options: ReplayOptions) -> Self {
        Self { game: None, options, opening: Opening::default() }
    }

    /// Fails until its last chunk has been fed.
    pub fn level(&self) -> Result<&hindbrain_wire::LevelSource, Error> {
        self.opening.level()
    }

    /// Takes the next record. If that is an answered tick, says how it goes this time.
    pub fn feed(&mut self, record: &Record) -> Result<Option<Step<'_>>, Error> {
        match &record.event {
            None | Some(Event::End(_)) => {}
            Some(Event::Declared(declarations)) => {
                let game = self.game.as_mut().ok_or(Error::OutOfOrder)?;
                game.declare(self.options.recast(declarations.clone()))?;
            }
            Some(Event::Answered(answered)) => return self.answer(answered).map(Some),
            Some(event) => {
                if self.opening.feed(event)? {
                    self.open()?;
                }
            }
        }
        Ok(None)
    }

    fn open(&mut self) -> Result<(), Error> {
        let mut open = self.opening.start.open.clone().unwrap_or_default();
        // So that a body that is declared later is waited for.
        open.settings.get_or_insert_default().lockstep = true;
        open.declarations = open.declarations.map(|first| self.options.recast(first));
        let resources = Resources {
            library: Library::new(self.options.cache.clone()),
            minds: self.options.minds.clone(),
            recorders: Vec::new(),
        };
        self.game = Some(EmbeddedMatch::open(open, self.opening.level()?.clone(), resources)?.0);
        Ok(())
    }

    fn answer(&mut self, answered: &Answered) -> Result<Step<'_>, Error> {
        let game = self.game.as_mut().ok_or(Error::OutOfOrder)?;
        answered.ticks.iter().try_for_each(|tick| game.accept(tick.clone()))?;
        let replayed = game.answer().ok_or(Error::OutOfOrder)?;

        let recorded = answered.intents.as_ref().map_or(&[][..], |intents| &intents.intents);
        let mut pairs = (0..recorded.len().max(replayed.intents.len()))
            .map(|index| (recorded.get(index), replayed.intents.get(index)));
        let difference = pairs.find(|(then, now)| then != now).map(|(then, now)| {
            let [then_parts, now_parts] =
                [then, now].map(|intent| describe(&intent.cloned().unwrap_or_default()));
            let parts = then_parts
                .into_iter()
                .zip(now_parts.into_values())
                .filter(|((_, then), now)| then != now);
            let id = then.or(now).map_or(0, |intent| intent.bot);
            Difference {
                tick: replayed.tick,
                time_s: game.context().tick.moment.time,
                bot: game.declared().bot(id).map_or(id.to_string(), |bot| bot.name.clone()),
                parts: parts.map(|((part, then), now)| (part, then, now)).collect(),
            }
        });
        Ok(Step { difference, game })
    }
}

impl ReplayOptions {
    fn recast(&self, mut declarations: pb::Declarations) -> pb::Declarations {
        if let Some((name, settings)) = &self.profile {
            declarations.profiles.extend(settings.clone());
            declarations.bots.iter_mut().for_each(|bot| bot.profile.clone_from(name));
        }
        if self.stands_in {
            declarations.bots.iter_mut().for_each(|bot| bot.mind.clear());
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
        (
            "own words",
            format!("{:?}", [&intent.state_name, &intent.reason_name, &intent.withheld_shot_name]),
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
