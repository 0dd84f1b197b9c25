//! Choosing ground: where to fight from, and where to hide.

use serde::{Deserialize, Serialize};

use crate::toolkit::{
    Agent, Flat, Goal, Mark, Pending, PositionQuery, Progress, Threat, Time, Track, Vec3, Weights,
    fight,
};

/// A bot side-steps no further than this from a place that it has chosen.
const POST_M: f32 = 1.2;
/// Being seen by the first threat costs a hiding place as much as this many metres of the walk.
const SEEN_M: f32 = 100.0;

/// A query from where the bot is, within its order's limits, that prefers nothing yet.
pub fn nearby(bot: &Agent, within_m: f32) -> PositionQuery {
    let places =
        bot.mates().map(|mate| mate.news.and_then(|it| it.claim).unwrap_or(mate.shape.feet));
    PositionQuery {
        from: bot.feet(),
        within_m,
        bounds: bot.order.bounds,
        leash: bot.leash().map(|leash| (leash.anchor, leash.length)),
        muzzle_height: bot.body.eye_height + bot.me.muzzle.y,
        allies: places.collect(),
        ..PositionQuery::default()
    }
}

/// A line of fire at about `range`, from partial cover and high ground, unseen by other enemies.
pub fn firing_position(bot: &Agent, target: &Track, range: f32) -> PositionQuery {
    let tuning = bot.tuning;
    let others = bot.threats(tuning.ground_exposure).zip(bot.known_enemies());
    PositionQuery {
        mark: Some(Mark {
            at: target.shape.centre(),
            best_m: range.max(0.0),
            reach_m: fight::sure_reach(bot).unwrap_or(0.0),
        }),
        threats: others.filter(|(_, enemy)| enemy.id != target.id).map(|(it, _)| it).collect(),
        weights: Weights {
            travel: tuning.ground_travel,
            range: tuning.ground_range,
            partial_cover: tuning.ground_partial_cover,
            height: tuning.ground_height,
            spacing: tuning.ground_spacing,
            ..Weights::default()
        },
        ..nearby(bot, tuning.ground_within_m)
    }
}

/// Out of an enemy's sight and any other's, away from them and towards the squad.
pub fn hiding_place(bot: &Agent, eye: Vec3, within_m: f32) -> PositionQuery {
    let first = Threat { eye, range: 1e6, cost: SEEN_M };
    let others = bot.threats(0.2 * SEEN_M).filter(|other| other.eye.distance(eye) > 1.0);
    PositionQuery {
        threats: [first].into_iter().chain(others).collect(),
        weights: Weights { travel: 1.0, company: 0.3, distance: 0.5, ..Weights::default() },
        ..nearby(bot, within_m)
    }
}

/// A fight's look, now and then, for a better place, and the walk there.
#[derive(Default, Serialize, Deserialize)]
pub struct Manoeuvre {
    asked: Option<Pending<PositionQuery>>,
    looked_at: Option<Time>,
    post: Option<Vec3>,
    /// Since when it has been on its way there.
    left_at: Option<Time>,
}

impl Manoeuvre {
    /// The place that it has chosen, if it is not there.
    pub fn post(&self, bot: &Agent) -> Option<Vec3> {
        self.post.filter(|post| post.flat_distance(bot.feet()) > 0.4)
    }

    /// True while it is moving the bot.
    pub fn update(&mut self, bot: &mut Agent, target: &Track, range: f32) -> bool {
        if let Some(&found) = self.asked.and_then(|asked| bot.answer(asked)) {
            let better = found.filter(|it| it.gain >= bot.tuning.ground_gain).map(|it| it.at);
            // One that is as good as any is kept. One that has lost its line is not.
            let kept = self.post.filter(|post| post.flat_distance(bot.feet()) < 2.0 * POST_M);
            self.post = better.or(kept.filter(|_| found.is_some()));
            self.left_at = better.map(|_| bot.now);
        }
        let is_tactical = bot.profile.chooses_ground && bot.profile.takes_cover && !bot.is_melee();
        if is_tactical
            && bot.is_under_fire()
            && self.left_at.is_none()
            && target.is_visible()
            && !bot.is_within(bot.tuning.ground_look_s, self.looked_at)
        {
            self.looked_at = Some(bot.now);
            self.asked = Some(bot.ask(firing_position(bot, target, range)));
        }
        let Some(post) = self.post else { return false };
        bot.claim(post);
        if self.left_at.is_none() && post.flat_distance(bot.feet()) < POST_M {
            return false;
        }
        let spent_s = bot.since(*self.left_at.get_or_insert(bot.now));
        match bot.move_to(Goal::Point(post)) {
            Progress::Arrived => self.left_at = None,
            progress if progress.is_over() || spent_s > bot.tuning.reposition_s => {
                (self.post, self.left_at) = (None, None);
            }
            _ => return true,
        }
        bot.stop();
        false
    }
}

/// Getting out of an enemy's sight.
#[derive(Default, Serialize, Deserialize)]
pub struct Hiding {
    asked: Option<Pending<PositionQuery>>,
    place: Option<Vec3>,
}

impl Hiding {
    /// It keeps to the place that it first chooses.
    pub fn go(&mut self, bot: &mut Agent, eye: Vec3) -> Progress {
        if !bot.profile.chooses_ground {
            return bot.move_to(Goal::CoverFrom(eye));
        }
        if let Some(place) = self.place {
            bot.claim(place);
            return bot.move_to(Goal::Point(place));
        }
        match self.asked.and_then(|asked| bot.answer(asked)).copied() {
            Some(Some(found)) if found.is_hidden => {
                self.place = Some(found.at);
                self.go(bot, eye)
            }
            Some(_) => Progress::Impossible,
            None => {
                self.asked = Some(bot.ask(hiding_place(bot, eye, bot.tuning.hide_within_m)));
                Progress::Planning
            }
        }
    }
}
