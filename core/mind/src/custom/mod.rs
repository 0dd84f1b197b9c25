//! Writing a mind of your own.
//!
//! A custom mind gets the same senses as the stock one and no more, so it is fair by
//! construction. Everything is relative to the bot: x is to its right, y is up and z is ahead, in
//! metres, with the origin at its feet. The body only yaws; elevation is a separate angle.

mod controls;
mod embodied;
mod events;

use hindbrain_model::{
    Answers, Contact, Deed, Handle, Outcome, Questions, Trace, View, wrap_angle,
};

use crate::Briefing;
pub use controls::Controls;
#[doc(hidden)]
pub use embodied::Embodied;
pub use events::{Heard, HitDealt, HitTaken, ItemSpot, Noise};

/// The most shots that one bot may trace in one tick.
pub const MAX_TRACES: usize = 32;
/// How far a traced shot goes, in metres.
pub const TRACE_RANGE_M: f32 = 200.0;

/// One bot's decisions. A new one is made for each life.
pub trait CustomMind {
    /// Asks what [`think`](Self::think) will need to know about the level.
    fn probe(&mut self, _senses: &Senses, _probes: &mut Probes) {}

    /// Decides what to do this tick. The bot stands still and holds fire unless told otherwise.
    fn think(&mut self, senses: &Senses, controls: &mut Controls);

    /// What the mind should still know if its match moves to another process. It is asked about
    /// once a second. By default it starts afresh there.
    fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Takes up what [`save`](Self::save) gave, perhaps in an earlier version of your program.
    fn restore(&mut self, _saved: &[u8]) {}
}

/// What the bot knows this tick.
pub struct Senses<'a> {
    briefing: Briefing<'a>,
    answers: &'a Answers,
    /// The outcomes as they were last tick.
    earlier: &'a [Outcome],
}

/// How the bot regards an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Relation {
    Ally,
    Neutral,
    Enemy,
}

/// An entity that the bot perceives.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Seen<'a> {
    pub id: u64,
    /// The name that the game gave its kind.
    pub kind: &'a str,
    pub team: u32,
    pub relation: Relation,
    /// Its middle, relative to the bot.
    pub position: [f32; 3],
    /// Its own velocity, on the bot's axes.
    pub velocity: [f32; 3],
    pub radius: f32,
    pub height: f32,
}

impl<'a> Senses<'a> {
    /// Game time in seconds.
    pub fn time_s(&self) -> f64 {
        self.briefing.moment.time
    }

    pub fn health(&self) -> f32 {
        self.briefing.percept.me.health
    }

    /// How far above the horizon the bot is looking, in radians.
    pub fn elevation(&self) -> f32 {
        self.briefing.percept.me.view.elevation
    }

    /// The name of the weapon in hand.
    pub fn weapon(&self) -> Option<&'a str> {
        Some(&self.briefing.rules.weapons.get(&self.briefing.percept.me.in_hand?)?.name)
    }

    /// The shots in its magazine, if it has one.
    pub fn magazine(&self) -> Option<u32> {
        let me = &self.briefing.percept.me;
        me.carried(me.in_hand?)?.magazine
    }

    pub fn is_reloading(&self) -> bool {
        self.briefing.percept.me.reloading
    }

    /// Its heat, from 0 to 1.
    pub fn heat(&self) -> f32 {
        self.briefing.percept.me.heat
    }

    /// Whether the game accepted the last attempt at one of its own actions. `None` except on the
    /// tick when the answer comes.
    pub fn was_accepted(&self, action: &str) -> Option<bool> {
        let (&id, _) =
            self.briefing.rules.actions.iter().find(|(_, known)| known.name == action)?;
        let outcome = self.briefing.percept.me.outcome(Deed::Game(id))?;
        (!self.earlier.contains(&outcome)).then_some(!outcome.refused)
    }

    /// The bodies, slow projectiles and dropped items in sight, and its allies, in order of id.
    pub fn entities(&self) -> impl Iterator<Item = Seen<'a>> {
        self.briefing.percept.contacts.iter().map(|contact| self.seen(contact))
    }

    /// The same, of one kind.
    pub fn entities_of(&self, kind: &str) -> impl Iterator<Item = Seen<'a>> {
        self.entities().filter(move |seen| seen.kind == kind)
    }

    /// The turn to the right and the turn upwards, in radians, that would line the muzzle up on a
    /// point relative to the bot.
    pub fn turn_to(&self, point: [f32; 3]) -> (f32, f32) {
        let me = &self.briefing.percept.me;
        let aim =
            View::aiming(me.shape.feet + self.body().to_world(point.into()) - me.eye, me.muzzle);
        (wrap_angle(me.view.yaw - aim.yaw), aim.elevation - me.view.elevation)
    }

    /// How far a traced shot went before it met the level, in metres. Bodies do not stop it.
    /// `None` if geometry did not answer.
    pub fn distance(&self, probe: Probe) -> Option<f32> {
        self.answers.get(probe.0?).map(|reach| reach * TRACE_RANGE_M)
    }

    fn body(&self) -> View {
        View::level(self.briefing.percept.me.view.yaw)
    }

    fn relative(&self, point: glam::Vec3) -> [f32; 3] {
        self.body().to_local(point - self.briefing.percept.me.shape.feet).into()
    }

    fn kind_name(&self, kind: u32) -> &'a str {
        self.briefing.rules.kinds.get(&kind).map_or("", |kind| &kind.name)
    }

    fn seen(&self, contact: &Contact) -> Seen<'a> {
        Seen {
            id: contact.id,
            kind: self.kind_name(contact.kind),
            team: contact.team,
            relation: match contact.relation {
                hindbrain_model::Relation::Ally => Relation::Ally,
                hindbrain_model::Relation::Neutral => Relation::Neutral,
                hindbrain_model::Relation::Enemy => Relation::Enemy,
            },
            position: self.relative(contact.shape.centre()),
            velocity: self.body().to_local(contact.velocity).into(),
            radius: contact.shape.radius,
            height: contact.shape.height,
        }
    }
}

/// Names one traced shot of this tick.
#[derive(Clone, Copy, Debug)]
pub struct Probe(Option<Handle<Trace>>);

/// The questions that a mind may ask about the level.
pub struct Probes<'a> {
    briefing: Briefing<'a>,
    questions: &'a mut Questions,
}

impl Probes<'_> {
    /// Traces a shot from the muzzle, as if the view had turned this far right and up, in radians.
    /// Past [`MAX_TRACES`] there will be no answer.
    pub fn trace_shot(&mut self, right: f32, up: f32) -> Probe {
        if self.questions.traces.len() == MAX_TRACES {
            return Probe(None);
        }
        let me = &self.briefing.percept.me;
        let view = turned(me.view, right, up);
        let from = me.eye + view.to_world(me.muzzle);
        Probe(Some(self.questions.ask(Trace {
            from,
            to: from + view.direction() * TRACE_RANGE_M,
            radius: 0.0,
        })))
    }
}

fn finite(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}

fn turned(view: View, right: f32, up: f32) -> View {
    View {
        yaw: wrap_angle(view.yaw - finite(right)),
        elevation: (view.elevation + finite(up)).clamp(-1.55, 1.55),
    }
}
