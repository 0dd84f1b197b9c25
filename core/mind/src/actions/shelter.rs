//! Breaking the line to an enemy that the bot cannot answer, and staying there while it fires.

use serde::{Deserialize, Serialize};

use super::{Engage, ground::Hiding};
use crate::toolkit::{
    Action, Agent, BotEventKind, Note, Outcome, Progress, Reason, State, Time, Track, Vec3, fight,
};

/// With nowhere to hide, it does not look again for this long.
const RETRY_S: f32 = 3.0;
const MOST_EXPOSURES: u8 = 3;

#[derive(Serialize, Deserialize)]
pub struct Shelter {
    eye: Vec3,
    hiding: Hiding,
    /// When the enemy was last heard from.
    fired_at: Time,
    /// How many of its hiding places have turned out to be none.
    exposures: u8,
}

#[derive(Default, Serialize, Deserialize)]
struct FoundNone(Option<Time>);

impl Note for FoundNone {
    const NAME: &str = "no_shelter";
}

impl Shelter {
    /// If that enemy is firing at it, and it is the kind that hides.
    pub fn from(bot: &mut Agent, enemy: &Track) -> Option<Self> {
        enemy.is_attacking(bot).then(|| Self::from_place(bot, fight::eye_of(enemy)))?
    }

    pub fn from_place(bot: &mut Agent, eye: Vec3) -> Option<Self> {
        let failed_at = bot.note::<FoundNone>().0;
        let hides = bot.profile.chooses_ground && bot.profile.takes_cover && bot.is_free();
        (hides && !bot.is_within(RETRY_S, failed_at)).then(|| Self {
            eye,
            hiding: Hiding::default(),
            fired_at: bot.now,
            exposures: 0,
        })
    }
}

impl Action for Shelter {
    const NAME: &str = "shelter";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        bot.announce(BotEventKind::TakingCover, bot.feet());
        let target = fight::opponent(bot);
        if let Some(target) = target.filter(Track::is_visible) {
            if fight::sure_reach(bot) > Some(bot.gap_to(&target.shape)) {
                return Outcome::change(Engage::default(), Reason::InRange);
            }
            // It has come round for a line.
            if fight::eye_of(&target).distance(self.eye) > 3.0 {
                (self.eye, self.hiding) = (fight::eye_of(&target), Hiding::default());
            }
        }
        let is_its = |&(place, _): &(Vec3, Time)| {
            place.distance(self.eye)
                < 3.0 + bot.profile.hearing_blur * self.eye.distance(bot.feet())
        };
        let heard_at = bot.hidden_shot().filter(is_its).map(|(_, when)| when);
        let seen_at = target.filter(Track::is_visible).map(|_| bot.now);
        self.fired_at = heard_at.into_iter().chain(seen_at).fold(self.fired_at, Time::max);
        if bot.since(self.fired_at) > bot.tuning.shelter_s {
            bot.give_up_target();
            return Outcome::done(Reason::Recovered);
        }
        let progress = self.hiding.go(bot, self.eye);
        let is_seen = progress == Progress::Arrived && seen_at.is_some();
        if is_seen {
            // What hid the place has gone, as smoke does.
            (self.hiding, self.exposures) = (Hiding::default(), self.exposures + 1);
        }
        if progress.is_over() && progress != Progress::Arrived || self.exposures > MOST_EXPOSURES {
            bot.note::<FoundNone>().0 = Some(bot.now);
            return match target {
                Some(target) => {
                    Outcome::change(Engage::kept_from(bot, &target, None), Reason::Cornered)
                }
                None => Outcome::done(Reason::Cornered),
            };
        }
        bot.look_at(self.eye);
        Outcome::Continue
    }

    fn resume(&mut self, bot: &mut Agent) -> Outcome {
        self.hiding = Hiding::default();
        self.update(bot)
    }

    fn state(&self, _: &Agent) -> Option<State> {
        Some(State::Retreat)
    }
}
