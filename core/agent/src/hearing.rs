//! Deciding what to do about a sound that does not give an enemy away: go and look, or stay.

use glam::Vec3;
use hindbrain_model::{
    Answers, Goal, Handle, Heard, Questions, Reason, RouteOutcome, RouteQuery, SoundClass, Time,
};
use serde::{Deserialize, Serialize};

use crate::{gaze::Gaze, locomotion::Leash, situation::Situation};

/// Automatic fire is one sound, not many: after a path query, sounds no more important wait this
/// long, or longer if they come from the same place.
const QUERY_GAP_S: f32 = 0.7;
const SAME_PLACE_S: f32 = 2.5;
/// The time allowed for turning to a hit, and how far the bot goes if it still sees nobody.
const TURNING_S: f32 = 1.0;
const TOWARDS_HIT_M: f32 = 15.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Hearing {
    considered: Option<(Lead, Time)>,
    /// The route that will say whether `considered` is worth the walk.
    question: Option<Handle<RouteQuery>>,
    lead: Option<Lead>,
    ignored: Option<Reason>,
    first_hit_at: Option<Time>,
}

/// A place worth investigating.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lead {
    pub position: Vec3,
    pub class: SoundClass,
    /// For saying why the bot went.
    pub reason: Reason,
}

impl Lead {
    fn of(sound: &Heard) -> Self {
        let reason = match sound.class {
            SoundClass::Shot => Reason::HeardShot,
            SoundClass::Callout => Reason::HeardCallout,
            SoundClass::Glimpse => Reason::Suspicious,
            SoundClass::Body | SoundClass::Impact | SoundClass::Grenade => Reason::HeardNoise,
        };
        Self { position: sound.position, class: sound.class, reason }
    }
}

/// Which sounds an action would leave off for.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Interest {
    Any,
    /// Those that matter as much as the one that it is already looking into.
    AtLeast(SoundClass),
    Shots,
    #[default]
    None,
}

impl Hearing {
    /// The lead that last tick's path query approved.
    pub fn take_lead(&mut self) -> Option<Lead> {
        self.lead.take()
    }

    /// A bot that turns to a hit, sees nobody and is hit again does not stand there. It goes that way.
    pub fn feel_hit(&mut self, situation: &Situation, direction: Vec3) {
        if !situation.is_within(SAME_PLACE_S, self.first_hit_at) {
            self.first_hit_at = Some(situation.now);
        } else if !situation.is_within(TURNING_S, self.first_hit_at) {
            let position = situation.me.shape.centre() + direction * TOWARDS_HIT_M;
            (self.lead, self.first_hit_at) = (
                Some(Lead { position, class: SoundClass::Shot, reason: Reason::TookDamage }),
                None,
            );
        }
    }

    pub fn listen(
        &mut self,
        situation: &Situation,
        interest: Interest,
        leash: Option<Leash>,
        gaze: &mut Gaze,
        questions: &mut Questions,
    ) {
        (self.question, self.ignored) = (None, None);
        let mut sounds = situation.percept.sounds.iter().filter(|sound| {
            sound.class != SoundClass::Grenade
                && sound.shooter(situation.me, situation.profile).is_none()
        });
        let Some(first) = sounds.clone().next() else { return };
        if let Some(sound) = sounds.clone().find(|sound| sound.clear_line) {
            gaze.glance_at(situation, sound.position, sound.class.rank());
        }
        match sounds.find(|sound| self.objection(situation, sound, &interest, leash).is_none()) {
            Some(sound) => {
                self.considered = Some((Lead::of(sound), situation.now));
                self.question = Some(questions.ask(RouteQuery {
                    from: situation.feet(),
                    goal: Goal::Point(sound.position),
                    max_length: Some(situation.profile.max_path_m),
                    ..RouteQuery::default()
                }));
            }
            None => self.ignored = self.objection(situation, first, &interest, leash),
        }
    }

    fn objection(
        &self,
        situation: &Situation,
        sound: &Heard,
        interest: &Interest,
        leash: Option<Leash>,
    ) -> Option<Reason> {
        let distance = sound.position.distance(situation.me.shape.centre());
        let is_old_news = |(lead, when): (Lead, Time)| {
            let same_place = lead.position.distance(sound.position)
                < 2.0 + 2.0 * situation.profile.hearing_blur * distance;
            sound.class.rank() <= lead.class.rank()
                && situation.since(when) < if same_place { SAME_PLACE_S } else { QUERY_GAP_S }
        };
        Some(match *interest {
            Interest::None => Reason::Busy,
            Interest::Shots if sound.class != SoundClass::Shot => Reason::Busy,
            Interest::AtLeast(class) if sound.class.rank() < class.rank() => Reason::Outranked,
            _ if !situation.order.lets_bot_leave() => Reason::MustStay,
            _ if !situation.profile.investigates => Reason::Incurious,
            _ if distance > situation.profile.investigate_radius_m => Reason::TooFar,
            _ if leash.is_some_and(|leash| !leash.allows(sound.position)) => Reason::BeyondLeash,
            _ if self.considered.is_some_and(is_old_news) => Reason::AlreadyChecked,
            _ => return None,
        })
    }

    /// Takes geometry's word on the path, and says why a sound was ignored, if one was.
    pub fn conclude(&mut self, answers: &Answers) -> Option<Reason> {
        let Some(question) = self.question else { return self.ignored };
        match answers.get(question).map(|route| route.outcome) {
            Some(RouteOutcome::Complete) => {
                self.lead = self.considered.map(|(lead, _)| lead);
                None
            }
            Some(_) => Some(Reason::NoShortPath),
            None => Some(Reason::NoGeometry),
        }
    }
}
