//! Where a lost enemy may be: a chance for each place out of sight.
//!
//! It spreads from where the enemy was lost, at a running pace and by ways that the bot could not
//! see. A place that the bot or a mate has looked at is struck off, and sounds sharpen the rest.

use serde::{Deserialize, Serialize};

use crate::toolkit::{
    Agent, Distances, Hideout, Pending, Sightlines, SoundClass, Spread, Survey, Threat, Time, Vec3,
    libm,
};

const LOOK_S: f32 = 0.15;
/// Places this near together are cleared together, so each counts towards the other.
const ROOM_M: f32 = 3.5;
/// Added to each walk. The more, the less that it stoops for a nook on its way.
const OVERHEAD_M: f32 = 3.0;
/// The weight of a place near one that a mate has claimed, and how near that is.
const CLAIMED: f32 = 0.1;
const CLAIM_M: f32 = 6.0;
/// The weight of a place that the enemy has not had time to get to, or that a sound rules out.
const UNLIKELY: f32 = 0.05;

#[derive(Serialize, Deserialize)]
pub struct Belief {
    spread: Spread,
    lost_at: Time,
    asked: Option<Pending<Spread>>,
    /// `None` until geometry has said. Those that have been cleared are left out.
    places: Option<Vec<Place>>,
    /// The lines that were asked about last tick, each with the eye and the way that it faced.
    looks: Vec<(Pending<Sightlines>, Vec3, Vec3)>,
    looked_at: Option<Time>,
    survey: Option<Pending<Survey>>,
    next: Option<Vec3>,
    /// A place that it has only to turn its head to clear.
    in_line: Option<Vec3>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Place {
    at: Vec3,
    /// From where the enemy was lost.
    metres: f32,
    chance: f32,
}

impl Belief {
    /// For an enemy that the bot has just lost at `from`, seen from where it now is.
    pub fn new(bot: &Agent, from: Vec3) -> Self {
        let (range, cost) = (bot.profile.sight_range_m, bot.tuning.belief_shyness);
        let watcher = Threat { eye: bot.eye(), range, cost };
        Self {
            spread: Spread { from, watcher, within_m: bot.tuning.belief_reach_m },
            lost_at: bot.now,
            asked: None,
            places: None,
            looks: Vec::new(),
            looked_at: None,
            survey: None,
            next: None,
            in_line: None,
        }
    }

    /// Whether there is nowhere left.
    pub fn is_spent(&self) -> bool {
        self.places.as_ref().is_some_and(Vec::is_empty)
    }

    /// The place that is most worth the walk, once that is known. It is kept until it is cleared.
    pub fn next(&self) -> Option<Vec3> {
        self.next
    }

    /// A place that the bot has a line to and has not faced.
    pub fn in_line(&self) -> Option<Vec3> {
        self.in_line
    }

    /// Strikes off a place that the bot cannot get to, or stands on.
    pub fn rule_out(&mut self, at: Vec3) {
        self.places.iter_mut().for_each(|places| places.retain(|place| place.at != at));
        self.next.take_if(|next| *next == at);
    }

    /// Call it on every tick.
    pub fn update(&mut self, bot: &mut Agent) {
        let Some(mut places) = self.places.take().or_else(|| self.take_answer(bot)) else {
            self.asked = Some(bot.ask(self.spread));
            return;
        };
        self.choose(bot, &mut places);
        self.clear(bot, &mut places);
        if let Some(place) = sharpen(bot, &mut places) {
            *self = Self::new(bot, place);
            return;
        }
        self.next = self.next.filter(|&next| places.iter().any(|place| place.at == next));
        self.ask(bot, &places);
        bot.believe(places.iter().map(|place| (place.at, place.chance)));
        self.places = Some(places);
    }

    fn take_answer(&self, bot: &Agent) -> Option<Vec<Place>> {
        let place = |&Hideout { at, metres, .. }: &Hideout| Place {
            at,
            metres,
            chance: libm::expf(-metres / bot.tuning.belief_falloff_m),
        };
        let is_allowed = |Place { at, .. }: &Place| {
            bot.leash().is_none_or(|leash| leash.allows(*at))
                && bot.order.bounds.is_none_or(|bounds| bounds.grown(Vec3::Y).contains(*at))
        };
        Some(bot.answer(self.asked?)?.iter().map(place).filter(is_allowed).collect())
    }

    fn ask(&mut self, bot: &mut Agent, places: &[Place]) {
        let points = |lift: Vec3| places.iter().map(|place| place.at + lift).collect();
        let own = !bot.is_within(LOOK_S, self.looked_at);
        self.looked_at = if own { Some(bot.now) } else { self.looked_at };
        let told = bot.percept.bulletins.iter().filter(|it| it.said_at > self.lost_at);
        let views: Vec<_> = (own.then(|| (bot.me.eye, bot.me.view.direction())).into_iter())
            .chain(told.map(|bulletin| (bulletin.eye, bulletin.facing)))
            .collect();
        let lift = waist(bot);
        let look = |(eye, facing)| (bot.ask(Sightlines { eye, points: points(lift) }), eye, facing);
        self.looks = views.into_iter().map(look).collect();
        let survey =
            || Survey { from: bot.feet(), points: points(Vec3::ZERO), ..Survey::default() };
        self.survey = self.next.is_none().then(survey).map(|survey| bot.ask(survey));
    }

    fn clear(&mut self, bot: &Agent, places: &mut Vec<Place>) {
        // A body at the very edge of the view might not be seen.
        let least_cos = libm::cosf(0.45 * bot.profile.field_of_view_deg.to_radians());
        for &(asked, eye, facing) in &self.looks {
            let Some(lines) = bot.answer(asked) else { continue };
            let mut unfaced: Option<(f32, Vec3)> = None;
            for (Place { at, chance, .. }, _) in places.iter_mut().zip(lines).filter(|(_, is)| **is)
            {
                let (towards, distance) = (*at + waist(bot) - eye).normalize_and_length();
                let cos = towards.dot(facing);
                if distance < bot.profile.sight_range_m && cos >= least_cos || distance < 1.2 {
                    *chance = 0.0;
                } else if cos < least_cos && unfaced.is_none_or(|(best, _)| cos > best) {
                    unfaced = Some((cos, *at + waist(bot)));
                }
            }
            if eye.distance(bot.me.eye) < 1.0 {
                self.in_line = unfaced.map(|(_, at)| at);
            }
        }
        places.retain(|place| place.chance > 0.0);
    }

    fn choose(&mut self, bot: &Agent, places: &mut [Place]) {
        let Some(walks) = self.survey.and_then(|survey| bot.answer(survey)) else { return };
        let run_m = bot.since(self.lost_at) * bot.walker.run_speed + ROOM_M;
        let walks = || walks.metres.iter().copied();
        for (place, _) in places.iter_mut().zip(walks()).filter(|it| it.1 >= Distances::UNREACHABLE)
        {
            place.chance = 0.0;
        }
        let merit = |(&Place { at, metres, chance }, walk_m): (&Place, f32)| {
            let beside = places.iter().filter(|other| other.at.distance(at) < ROOM_M);
            let mut claims =
                bot.mates().filter_map(|mate| mate.news?.claim.or(Some(mate.shape.feet)));
            let is_claimed = claims.any(|claim| claim.distance(at) < CLAIM_M);
            let weight = if is_claimed { CLAIMED } else { 1.0 }
                * if metres > run_m { UNLIKELY } else { 1.0 };
            // Mates that choose at the same moment should not all choose alike.
            let taste = bot.random.named("sweep").with(at.x.to_bits().into()).between(0.8, 1.0);
            let mass = beside.map(|other| other.chance).sum::<f32>().sqrt();
            (chance > 0.0).then_some((mass * weight * taste / (walk_m + OVERHEAD_M), at))
        };
        let best = places.iter().zip(walks()).filter_map(merit).max_by(|a, b| a.0.total_cmp(&b.0));
        self.next = best.map(|(_, at)| at);
    }
}

/// A crouching body shows at this height too.
fn waist(bot: &Agent) -> Vec3 {
    Vec3::Y * (0.5 * bot.walker.height)
}

/// Gives the place of a sound that fits none of them, from which to start again.
fn sharpen(bot: &Agent, places: &mut [Place]) -> Option<Vec3> {
    let mut sounds = bot.percept.sounds.iter();
    let sound = sounds.find(|it| !matches!(it.class, SoundClass::Impact | SoundClass::Grenade))?;
    let distance = sound.position.distance(bot.feet());
    if distance > bot.profile.investigate_radius_m {
        return None;
    }
    let blur_m = ROOM_M + bot.profile.hearing_blur * distance;
    let fits = |place: &Place| place.at.distance(sound.position) < blur_m;
    if !places.iter().any(fits) {
        return Some(sound.position);
    }
    for place in places {
        place.chance = if fits(place) { 1.0 } else { place.chance.min(UNLIKELY) };
    }
    None
}
