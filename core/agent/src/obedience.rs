//! The commands that a faculty carries out by itself. Those that need a walk are actions.

use glam::Vec3;
use hindbrain_model::{CommandResult, Decision, Directive, EntityId, Faculty, Stance, View};

use crate::{Situation, Track, memory::Memory};

/// The cosine of how near its view must be to count as facing.
const FACING: f32 = 0.996;

impl Situation<'_> {
    /// Where it has been commanded to look, unless its weapon has been commanded too.
    pub(crate) fn commanded_look(&self) -> Option<Vec3> {
        let brief = &self.percept.brief;
        brief.command(Faculty::Head).filter(|_| brief.command(Faculty::Weapon).is_none())?.place
    }

    /// The most that it may go at.
    pub(crate) fn commanded_pace(&self) -> f32 {
        match self.percept.brief.command(Faculty::Pace).map(|command| command.directive) {
            Some(Directive::KeepPace { speed: Some(speed), .. }) => speed,
            _ => f32::MAX,
        }
    }

    /// The entity that it has been commanded to fire at.
    pub(crate) fn commanded_quarry(&self) -> Option<EntityId> {
        self.percept.brief.command(Faculty::Weapon)?.quarry()
    }

    /// The entity that comes before any other as a target.
    pub(crate) fn preferred(&self) -> Option<EntityId> {
        self.commanded_quarry().or_else(|| self.percept.brief.command(Faculty::Target)?.entity)
    }

    /// Where it has been commanded to fire, unless that is at a target that it can aim at.
    pub(crate) fn commanded_fire(&self, memory: &Memory) -> Option<Vec3> {
        let command = self.percept.brief.command(Faculty::Weapon)?;
        let is_aimed = |target: &Track| Some(target.id) == command.entity && target.is_visible();
        let is_blind =
            command.directive == Directive::FireAt && !memory.target().is_some_and(is_aimed);
        command.place.filter(|_| is_blind)
    }
}

/// Holds a finished intent to the commanded pace, and reports the commands that it achieves.
pub(crate) fn conclude(situation: &Situation, Decision { intent, report, .. }: &mut Decision) {
    for command in &situation.percept.brief.commands {
        let is_achieved = match command.directive {
            Directive::LookAt => command.place.is_some_and(|place| {
                let wanted = View::towards(place - situation.eye()).direction();
                situation.me.view.direction().dot(wanted) >= FACING
            }),
            Directive::FireAt => intent.trigger,
            // A jump was proved upright, and at full speed.
            Directive::KeepPace { speed, crouch } => {
                if intent.link.is_none() {
                    intent.velocity = intent.velocity.clamp_length_max(speed.unwrap_or(f32::MAX));
                    intent.stance.take_if(|stance| {
                        *stance == Stance::Sprint
                            && intent.velocity.length() <= situation.walker.run_speed
                    });
                    if crouch && situation.walker.crouch_height.is_some() {
                        intent.stance = Some(Stance::Crouch);
                    }
                }
                true
            }
            Directive::Prefer => true,
            _ => false,
        };
        report.commands.extend(is_achieved.then_some((command.id, CommandResult::Succeeded)));
    }
}
