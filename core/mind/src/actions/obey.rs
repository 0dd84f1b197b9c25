//! Taking cover or fleeing, on the game's command.

use serde::{Deserialize, Serialize};

use super::ground::{self, Hiding};
use crate::toolkit::{
    Action, Agent, BotEventKind, CommandId, CommandResult, Directive, Faculty, Goal, Outcome,
    Pending, PositionQuery, Progress, Reason, Start, State, Threat, Vec3, Weights,
};

/// It chooses again when what it is getting away from has moved this far.
const MOVED_M: f32 = 3.0;
/// Each leg of a flight must gain this much.
const GAIN_M: f32 = 1.0;

#[derive(Default, Serialize, Deserialize)]
pub struct Obey {
    command: CommandId,
    /// Where the threat was when it chose its place.
    threat: Vec3,
    hiding: Hiding,
    asked: Option<Pending<PositionQuery>>,
    refuge: Option<Vec3>,
}

impl Obey {
    pub fn if_commanded(bot: &mut Agent) -> Option<Start> {
        bot.command(Faculty::Legs).map(|_| Start::new(Self::default(), Reason::Commanded))
    }

    fn flee(&mut self, bot: &mut Agent, threat: Vec3, distance: f32) -> Progress {
        let away = bot.feet().distance(threat);
        if away >= distance {
            return Progress::Arrived;
        }
        if let Some(&found) = self.asked.take().and_then(|asked| bot.answer(asked)) {
            self.refuge = found.map(|it| it.at).filter(|at| at.distance(threat) > away + GAIN_M);
            if self.refuge.is_none() {
                return Progress::Impossible;
            }
        }
        if self.refuge.is_none_or(|refuge| bot.move_to(Goal::Point(refuge)).is_over()) {
            let query = PositionQuery {
                threats: vec![Threat { eye: threat, range: 0.0, cost: 0.0 }],
                weights: Weights { travel: 0.3, distance: 1.0, ..Weights::default() },
                ..ground::nearby(bot, 1.5 * (distance - away) + 2.0 * MOVED_M)
            };
            self.asked = Some(bot.ask(query));
        }
        Progress::Planning
    }
}

impl Action for Obey {
    const NAME: &str = "obey";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        let Some((command, threat)) =
            bot.command(Faculty::Legs).and_then(|it| Some((it, it.place?)))
        else {
            return Outcome::done(Reason::Finished);
        };
        if command.id != self.command || threat.distance(self.threat) > MOVED_M {
            *self = Self { command: command.id, threat, ..Self::default() };
        }
        bot.slip_leash();
        bot.be_bold();
        let (progress, activity) = match command.directive {
            Directive::FleeFrom { distance } => {
                (self.flee(bot, threat, distance), BotEventKind::Retreating)
            }
            _ => {
                // An entity sees from its head.
                let eye =
                    threat + Vec3::Y * command.entity.map_or(0.0, |_| 0.4 * bot.walker.height);
                (self.hiding.go(bot, eye), BotEventKind::TakingCover)
            }
        };
        bot.announce(activity, bot.feet());
        if progress == Progress::Arrived {
            bot.look_at(threat);
            bot.report(command.id, CommandResult::Succeeded);
        } else if progress.is_over() {
            bot.report(command.id, CommandResult::NoWay);
        }
        Outcome::Continue
    }

    fn state(&self, _: &Agent) -> Option<State> {
        Some(State::Retreat)
    }
}
