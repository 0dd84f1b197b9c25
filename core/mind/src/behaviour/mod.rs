//! What the bot is doing. Each behaviour makes wishes of the locomotion and the eyes, and returns its
//! transition and the reason as a value.

mod collect;
mod cover;
mod defend;
mod engage;
mod footwork;
mod investigate;
mod look_round;
mod orders;
mod pursue;
mod retreat;
mod roam;
mod search;
mod surround;
mod work;

use glam::Vec3;
use hindbrain_model::{Flat, Goal, Reason, SoundClass, State, Time, View};
use serde::{Deserialize, Serialize};

use crate::{
    hearing::{Interest, Lead},
    locomotion::{Destination, Leash, Locomotion, Progress},
    memory::{Memory, Track},
    shelter::Shelter,
    situation::Situation,
    supplies::Supplies,
    weapons::{self, WeaponHandling},
};
use collect::Collect;
use cover::Cover;
use engage::Engage;
pub(crate) use footwork::Footwork;
use investigate::Investigate;
pub(crate) use orders::OrderExecutor;
use pursue::Pursue;
use retreat::Retreat;
use search::Search;

/// For this long after it has perceived the entity that it is to attack, no sound is a better lead.
const SCENT_S: f32 = 3.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) enum Behaviour {
    /// Carrying out the order.
    #[default]
    Order,
    Investigate(Investigate),
    Pursue(Pursue),
    Engage(Engage),
    Search(Search),
    Retreat(Retreat),
    Collect(Collect),
    Cover(Cover),
    Surround,
}

pub(crate) enum Transition {
    Stay,
    To(Behaviour, Reason),
}

impl Transition {
    fn resume_order(reason: Reason) -> Self {
        Self::To(Behaviour::Order, reason)
    }
}

/// The faculties that a behaviour reads and commands.
pub(crate) struct Faculties<'a> {
    pub memory: &'a mut Memory,
    pub locomotion: &'a mut Locomotion,
    pub orders: &'a mut OrderExecutor,
    pub supplies: &'a mut Supplies,
    pub footwork: &'a mut Footwork,
    pub shelter: &'a mut Shelter,
    pub retreated_at: &'a mut Option<Time>,
    pub weapons: &'a WeaponHandling,
    pub leash: Option<Leash>,
    /// A sound that has been found worth investigating.
    pub lead: Option<Lead>,
    /// Where to look if there is nothing to aim at. By default, along the route.
    pub look: Option<View>,
}

impl Behaviour {
    pub fn step(&mut self, situation: &Situation, bot: &mut Faculties) -> Transition {
        match self {
            Self::Order => orders::step(situation, bot),
            Self::Investigate(investigate) => investigate.step(situation, bot),
            Self::Pursue(pursue) => pursue.step(situation, bot),
            Self::Engage(engage) => engage.step(situation, bot),
            Self::Search(search) => search.step(situation, bot),
            Self::Retreat(retreat) => retreat.step(situation, bot),
            Self::Collect(collect) => collect.step(situation, bot),
            Self::Cover(cover) => cover.step(situation, bot),
            Self::Surround => surround::step(situation, bot),
        }
    }

    pub fn is_ducking(&self) -> bool {
        matches!(self, Self::Cover(cover) if cover.is_ducking())
    }

    /// Whether it is fighting in the open.
    pub fn is_exposed(&self) -> bool {
        matches!(self, Self::Pursue(_) | Self::Engage(_))
    }

    pub fn state(&self, situation: &Situation, orders: &OrderExecutor) -> State {
        match self {
            Self::Order => orders.state(situation),
            Self::Cover(_) => State::Cover,
            Self::Surround => State::Surround,
            Self::Investigate(_) => State::Investigate,
            Self::Pursue(_) => State::Pursue,
            Self::Engage(_) => State::Engage,
            Self::Search(_) => State::Search,
            Self::Retreat(_) => State::Retreat,
            Self::Collect(_) => State::Collect,
        }
    }

    pub fn is_on_task(&self) -> bool {
        matches!(self, Self::Order | Self::Engage(Engage { is_on_task: true, .. }))
    }

    pub fn interest(&self) -> Interest {
        match self {
            Self::Order => Interest::Any,
            Self::Investigate(investigate) => investigate.interest(),
            Self::Search(search) if search.is_looking_round() => Interest::Any,
            Self::Search(_) => Interest::AtLeast(SoundClass::Shot, Reason::Busy),
            Self::Pursue(_)
            | Self::Engage(_)
            | Self::Retreat(_)
            | Self::Collect(_)
            | Self::Cover(_)
            | Self::Surround => Interest::None,
        }
    }

    /// The item spot that the bot is heading for.
    pub fn item_spot(&self) -> Option<u32> {
        match self {
            Self::Collect(collect) => Some(collect.spot()),
            _ => None,
        }
    }
}

impl Faculties<'_> {
    /// The way into a fight, if an enemy is being perceived now and the order allows one.
    fn on_contact(&self, situation: &Situation, reason: Option<Reason>) -> Option<Transition> {
        let target = self.memory.target().filter(|target| {
            target.perceived_at == situation.now && self.memory.may_fire(situation)
        })?;
        let behaviour = match (
            target.is_visible(),
            self.may_go_after(situation, target.shape.feet)
                && !self.is_defenceless_traveller(situation),
        ) {
            (true, true) => Behaviour::Pursue(Pursue::new(situation)),
            (true, false) => Behaviour::Engage(Engage::new()),
            (false, _) => Behaviour::Search(Search::new(situation, target)),
        };
        Some(Transition::To(behaviour, reason.unwrap_or(target.noticed_by.reason())))
    }

    fn on_lead(&mut self, situation: &Situation) -> Option<Transition> {
        let is_on_the_scent = self.memory.target().is_some_and(|target| {
            situation.order.quarry() == Some(target.id)
                && situation.since(target.perceived_at) < SCENT_S
        });
        let lead = self.lead.take().filter(|lead| {
            situation.profile.investigates
                && !is_on_the_scent
                && self.may_go_after(situation, lead.position)
        })?;
        self.memory.give_up_target();
        Some(Transition::To(Behaviour::Investigate(Investigate::new(situation, lead)), lead.reason))
    }

    /// The target, or the way out of the fight.
    fn keep_fighting(&mut self, situation: &Situation) -> Result<Track, Transition> {
        let target =
            self.memory.target().cloned().ok_or(Transition::resume_order(Reason::TargetGone))?;
        if !self.memory.may_fire(situation) {
            return Err(Transition::resume_order(Reason::HoldingFire));
        }
        match Collect::if_worthwhile(situation, self)
            .or_else(|| Retreat::if_losing(situation, self, &target))
            .or_else(|| Cover::if_found(situation, self, &target))
        {
            Some(transition) => Err(transition),
            None => Ok(target),
        }
    }

    /// Whether the order lets the bot move about as a fight needs.
    fn is_free(&self, situation: &Situation) -> bool {
        situation.order.lets_bot_leave() && !self.orders.is_reporting(situation)
    }

    /// Other bots go as far as their leash lets them. A defender is not drawn to its edge.
    fn may_go_after(&self, situation: &Situation, place: Vec3) -> bool {
        let is_within = |leash: Leash| leash.anchor.flat_distance(place) <= leash.length + 1.0;
        self.is_free(situation)
            && (situation.ground().is_none() || self.leash.is_none_or(is_within))
    }

    /// A bot with somewhere to be and nothing to shoot with has no business in a fight.
    fn is_defenceless_traveller(&self, situation: &Situation) -> bool {
        situation.order.task.travels()
            && !situation.me.weapons.iter().any(|carried| carried.is_loaded())
    }

    fn stand_off(&self, situation: &Situation) -> f32 {
        weapons::stand_off(situation, self.weapons.weapon(situation))
    }

    /// Goes somewhere that is no part of the order, and so within the leash.
    fn stray_to(&mut self, situation: &Situation, goal: Goal) -> Progress {
        self.locomotion.go(situation, Destination { leash: self.leash, ..Destination::new(goal) })
    }

    fn look_at(&mut self, situation: &Situation, point: Vec3) {
        self.look = Some(View::towards(point - situation.eye()));
    }
}
