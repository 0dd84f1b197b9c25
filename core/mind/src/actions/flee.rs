//! Getting away from a grenade, and staying away until it has burst.

use serde::{Deserialize, Serialize};

use crate::toolkit::{
    Action, Agent, Blast, Flat, Goal, Outcome, Pending, PositionQuery, Reason, Start, State, Task,
    Vec3, Weights, ground,
};

/// It heeds a blast that it would be inside after running on for this long.
const FORESIGHT_S: f32 = 0.4;

#[derive(Default, Serialize, Deserialize)]
pub struct Flee {
    asked: Option<Pending<PositionQuery>>,
    place: Option<Vec3>,
    /// The blasts that the place was chosen for.
    chosen_for: Vec<Vec3>,
}

fn is_caught(blast: &Blast, feet: Vec3, bot: &Agent) -> bool {
    blast.at.distance(feet + Vec3::Y * (0.3 * bot.me.shape.height)) < blast.radius
}

impl Flee {
    pub fn if_in_blast(bot: &mut Agent) -> Option<Start> {
        let ahead = bot.feet() + bot.me.velocity.flat() * FORESIGHT_S;
        let is_near =
            |blast: Blast| [bot.feet(), ahead].iter().any(|&it| is_caught(&blast, it, bot));
        (bot.blasts().any(is_near) && bot.profile.dodges && bot.order.task != Task::Hold)
            .then(|| Start::new(Self::default(), Reason::Grenade))
    }
}

impl Action for Flee {
    const NAME: &str = "flee";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        let distance = |blast: &Blast| blast.at.distance(bot.feet());
        let near = || bot.blasts().filter(|it| distance(it) < 2.0 * it.radius);
        let Some(nearest) = near().min_by(|a, b| distance(a).total_cmp(&distance(b))) else {
            return Outcome::done(Reason::Recovered);
        };
        if let Some(found) = self.asked.and_then(|asked| bot.answer(asked)) {
            self.place = found.map(|found| found.at);
        }
        let is_allowed_for =
            |blast: Blast| self.chosen_for.iter().any(|at| at.distance(blast.at) < 1.0);
        if !near().all(is_allowed_for) {
            self.chosen_for = near().map(|blast| blast.at).collect();
            // Its life comes before its leash.
            let query = PositionQuery {
                threats: near().map(|blast| blast.threat()).collect(),
                weights: Weights { travel: 1.0, distance: 0.8, spacing: 1.0, ..Weights::default() },
                leash: None,
                ..ground::nearby(bot, 2.0 * nearest.radius + 2.0)
            };
            self.asked = Some(bot.ask(query));
        }
        bot.be_bold();
        bot.slip_leash();
        let is_there = self.place.is_some_and(|place| bot.move_to(Goal::Point(place)).is_over());
        if self.place.is_none() {
            let away = (bot.feet() - nearest.at).flat().normalize_or(Vec3::X);
            bot.step(away * bot.me.top_speed);
        } else if is_there && let Some(target) = bot.target().filter(|it| it.is_visible()) {
            bot.look_at(target.shape.centre());
        }
        bot.watch_corner();
        Outcome::Continue
    }

    fn state(&self, _: &Agent) -> Option<State> {
        Some(State::Retreat)
    }
}
