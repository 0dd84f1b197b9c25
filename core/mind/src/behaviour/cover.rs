//! Fighting from behind low cover: rising to fire, and ducking to reload or when it gets too hot.

use glam::Vec3;
use hindbrain_model::{Flat, Goal, OrderStatus, Reason, Time};
use serde::{Deserialize, Serialize};

use super::{Behaviour, Engage, Faculties, Search, Transition};
use crate::{locomotion::Progress, memory::Track, shelter::TOO_NEAR_M, situation::Situation};

const RUN_S: f32 = 3.0;
/// The shortest and longest that it stays down with nothing to do there.
const DUCK_S: (f32, f32) = (0.5, 1.2);
/// Under fire it stays up at least the first of these after reacting, and at most the second.
const STAND_S: (f32, f32) = (0.8, 2.5);
/// The time that a body takes to get down, or up.
const MOVE_S: f32 = 0.4;
/// The cosine of how far round the enemy may get before the cover faces the wrong way.
const FLANKED: f32 = 0.75;
/// A bot that may not leave its place still ducks, if the cover is this near.
const ON_THE_SPOT_M: f32 = 0.7;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Cover {
    spot: Vec3,
    facing: Vec3,
    phase: Phase,
    since: Time,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Phase {
    Running,
    Up,
    Down,
}

impl Cover {
    pub fn if_found(
        situation: &Situation,
        bot: &mut Faculties,
        target: &Track,
    ) -> Option<Transition> {
        let spot = bot
            .shelter
            .found
            .take()
            .filter(|&spot| bot.leash.is_none_or(|leash| leash.allows(spot)))?;
        let is_there = spot.flat_distance(situation.feet()) < ON_THE_SPOT_M;
        let may_stop =
            bot.is_free(situation) || is_there && bot.orders.status() == OrderStatus::Arrived;
        let phase = if bot.is_free(situation) { Phase::Running } else { Phase::Up };
        let cover = Self {
            spot,
            facing: (target.shape.feet - spot).flat().normalize_or_zero(),
            phase,
            since: situation.now,
        };
        (may_stop && target.shape.distance_to(spot) > TOO_NEAR_M)
            .then_some(Transition::To(Behaviour::Cover(cover), Reason::FoundCover))
    }

    pub fn is_ducking(&self) -> bool {
        self.phase == Phase::Down
    }

    pub fn step(&mut self, situation: &Situation, bot: &mut Faculties) -> Transition {
        let target = match bot.keep_fighting(situation) {
            Ok(target) => target,
            Err(transition) => return transition,
        };
        bot.look_at(situation, target.shape.centre());
        let (towards, distance) = (target.shape.feet - self.spot).flat().normalize_and_length();
        let spent_s = situation.since(self.since) - situation.moment.delay;
        let mut is_useless = towards.dot(self.facing) < FLANKED || distance < TOO_NEAR_M;
        let next = match self.phase {
            Phase::Running => {
                let progress = bot.stray_to(situation, Goal::Point(self.spot));
                is_useless |=
                    matches!(progress, Progress::Short | Progress::Impossible) || spent_s > RUN_S;
                (progress == Progress::Arrived).then_some(Phase::Up)
            }
            Phase::Up if target.is_lost(situation) && spent_s > 2.0 * MOVE_S => {
                return Transition::To(
                    Behaviour::Search(Search::new(situation, &target)),
                    Reason::LostSight,
                );
            }
            Phase::Up => {
                is_useless |= spent_s > 2.0 * MOVE_S
                    && (bot.weapons.has_no_line(situation)
                        || bot.weapons.withheld() == Some(crate::weapons::Objection::OutOfRange));
                let fired_s = spent_s - situation.profile.reaction_s;
                let is_too_hot = fired_s > STAND_S.0 && bot.memory.was_hurt_within(0.3, situation)
                    || fired_s > STAND_S.1 && target.is_attacking(situation);
                (is_too_hot || bot.weapons.is_out_of_action(situation)).then_some(Phase::Down)
            }
            Phase::Down => {
                is_useless |=
                    spent_s > MOVE_S && bot.memory.was_hurt_within(0.5 * situation.tick, situation);
                let stay_s = situation
                    .random
                    .named("duck")
                    .with(self.since.to_bits())
                    .between(DUCK_S.0, DUCK_S.1);
                (spent_s > stay_s && !bot.weapons.is_out_of_action(situation)).then_some(Phase::Up)
            }
        };
        if is_useless
            || self.phase != Phase::Running && situation.feet().flat_distance(self.spot) > 1.5
        {
            bot.shelter.give_up(situation);
            return Transition::To(Behaviour::Engage(Engage::new()), Reason::CoverLost);
        }
        if let Some(phase) = next {
            (self.phase, self.since) = (phase, situation.now);
        }
        Transition::Stay
    }
}
