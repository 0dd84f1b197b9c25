//! Two teams contest points. A team takes one by standing on it alone, and scores while it owns it.

use glam::{Vec3, Vec3Swizzles};
use hindbrain_sdk::pb;
use serde::Serialize;

use super::{
    Field, Figures, Mode, Rules,
    field::TEAMS,
    sites::{Sites, furthest_from, middle_of, preferably},
};
use crate::{Actor, ActorId, ActorSpec, Error, Gift, Task, Weapon};

const NAMES: [&str; 3] = ["A", "B", "C"];
/// Of a point that is red's or blue's.
const COLOURS: [u32; 2] = [0xff7a70, 0x62b0ff];
const RADIUS_M: f32 = 4.0;
/// Further above or below a point than this is another storey.
const STOREY_M: f32 = 2.0;
/// To take a neutral point, and as long again to make an enemy's neutral first.
const CAPTURE_S: f32 = 3.0;
const RESPAWN_S: f64 = 4.0;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CaptureFigures {
    pub points: Vec<PointFigures>,
    pub teams: Vec<TeamFigures>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PointFigures {
    pub name: &'static str,
    pub at: Vec3,
    pub radius: f32,
    pub owner: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TeamFigures {
    pub team: &'static str,
    pub captures: u64,
    /// One for each second that it has owned each point.
    pub score: u64,
}

struct Point {
    at: Vec3,
    owner: Option<usize>,
    /// From -1, wholly red's, to 1, wholly blue's.
    lean: f32,
}

struct Soldier {
    id: ActorId,
    team: usize,
    /// The point that it has been sent to.
    post: Option<usize>,
}

#[derive(Default)]
struct Team {
    spawns: Vec<Vec3>,
    captures: u64,
    owned_s: f64,
}

pub struct Points {
    points: Vec<Point>,
    soldiers: Vec<Soldier>,
    teams: [Team; 2],
}

impl Mode for Points {
    fn allows(gift: Gift) -> bool {
        matches!(gift, Gift::Health(_) | Gift::Armour(_))
    }

    fn open(field: &mut Field, rules: &Rules) -> Result<Self, Error> {
        let middle = middle_of(&field.spawns);
        let red_end = furthest_from(middle, &field.spawns);
        let blue_end = furthest_from(red_end, &field.spawns);
        let mut sites = Sites::new(&field.arena, &field.spawns);
        let unfairness = |place: Vec3| (place.distance(red_end) - place.distance(blue_end)).abs();
        let centre = sites.take(RADIUS_M, |place| place.distance(middle) + unfairness(place));
        let [red, blue] = [red_end, blue_end]
            .map(|end| sites.take(RADIUS_M, |place| place.distance(middle.midpoint(end))));
        let places = [red, centre, blue].into_iter().flatten();
        let points: Vec<_> = places.map(|at| Point { at, owner: None, lean: 0.0 }).collect();
        points.iter().enumerate().for_each(|(index, point)| point.show(index, field));

        let is_off_points = |spawn: Vec3| points.iter().all(|it| !it.contains(spawn));
        let spawns = preferably(&field.spawns, is_off_points);
        let teams = [(red_end, blue_end), (blue_end, red_end)].map(|(own, other)| Team {
            spawns: preferably(&spawns, |at| 1.5 * at.distance(own) < at.distance(other)),
            ..Default::default()
        });
        let enlist = |index: usize| {
            let weapon = if index / 2 % 4 == 3 { Weapon::Repeater } else { Weapon::MagazineRifle };
            let spec =
                ActorSpec { weapons: vec![weapon.into()], stances: true, ..Default::default() };
            Soldier { id: field.enlist_in_turn(index, rules, spec), team: index % 2, post: None }
        };
        Ok(Self { points, soldiers: (0..rules.bots).map(enlist).collect(), teams })
    }

    fn referee(&mut self, field: &mut Field) {
        for soldier in &mut self.soldiers {
            if field.living(soldier.id).is_none() {
                soldier.post = None;
            }
            if field.is_due(soldier.id, RESPAWN_S) {
                field.spawn(soldier.id, &self.teams[soldier.team].spawns);
            }
        }
        let mut has_changed_hands = false;
        for index in 0..self.points.len() {
            has_changed_hands |= self.contest(index, field);
        }
        for index in 0..self.soldiers.len() {
            let Soldier { team, post, .. } = self.soldiers[index];
            if post.is_none_or(|post| has_changed_hands && self.points[post].owner == Some(team)) {
                self.post(index, field);
            }
        }
    }

    fn figures(&self, _: &Field) -> Figures {
        let point = |(name, point): (_, &Point)| PointFigures {
            name,
            at: point.at,
            radius: RADIUS_M,
            owner: point.owner.map(|team| TEAMS[team]),
        };
        let team = |(name, team): (_, &Team)| TeamFigures {
            team: name,
            captures: team.captures,
            score: team.owned_s as u64,
        };
        Figures::Capture(CaptureFigures {
            points: NAMES.into_iter().zip(&self.points).map(point).collect(),
            teams: TEAMS.into_iter().zip(&self.teams).map(team).collect(),
        })
    }
}

impl Points {
    /// Plays one tick at a point, and says whether its owner changed.
    fn contest(&mut self, index: usize, field: &mut Field) -> bool {
        let (point, dt) = (&mut self.points[index], field.arena.tick_s());
        let on_it = field.players().iter().filter(|it| it.is_alive() && point.contains(it.feet()));
        let is_there = |team| on_it.clone().any(|actor| actor.spec.team == team);
        if let Some(owner) = point.owner {
            self.teams[owner].owned_s += f64::from(dt);
        }
        let (team, side) = match (is_there(0), is_there(1)) {
            (true, false) => (0, -1.0),
            (false, true) => (1, 1.0),
            _ => return false,
        };
        point.lean = (point.lean + side * dt / CAPTURE_S).clamp(-1.0, 1.0);
        let deed = match point.owner {
            None if point.lean == side => {
                point.owner = Some(team);
                self.teams[team].captures += 1;
                "captures"
            }
            Some(owner) if owner != team && point.lean * side >= 0.0 => {
                point.owner = None;
                "neutralises"
            }
            _ => return false,
        };
        point.show(index, field);
        field.announce(format!("{} {deed} {}", TEAMS[team], NAMES[index]), Some(point.at));
        true
    }

    /// Sends a soldier to a near point that its team lacks. One stays to guard each that it has,
    /// so long as most are left to attack.
    fn post(&mut self, index: usize, field: &mut Field) {
        /// Each teammate already bound for a point makes it seem this much further.
        const COMPANY_M: f32 = 8.0;
        const NEEDLESS_M: f32 = 10_000.0;
        let Soldier { id, team, post } = self.soldiers[index];
        let Some(feet) = field.living(id).map(Actor::feet) else { return };
        let mates = self.soldiers.iter().filter(|it| it.team == team && it.id != id);
        let is_owned = |point: usize| self.points[point].owner == Some(team);
        let guards = mates.clone().filter(|mate| mate.post.is_some_and(is_owned)).count();
        let can_spare_a_guard = 2 * guards + 1 < mates.clone().count();
        let cost = |&point: &usize| {
            let company = mates.clone().filter(|mate| mate.post == Some(point)).count();
            let needs_guard = post == Some(point) && company == 0 && can_spare_a_guard;
            let needless = if is_owned(point) && !needs_guard { NEEDLESS_M } else { 0.0 };
            feet.distance(self.points[point].at) + company as f32 * COMPANY_M + needless
        };
        let best = (0..self.points.len()).min_by(|a, b| cost(a).total_cmp(&cost(b)));
        if let Some(point) = best.filter(|_| best != post) {
            self.soldiers[index].post = best;
            field.arena.order(
                id,
                Task::Defend { centre: self.points[point].at, radius: RADIUS_M, height: None },
            );
        }
    }
}

impl Point {
    /// Has the inspector draw it, in its owner's colour.
    fn show(&self, index: usize, field: &mut Field) {
        let owner = self.owner.map_or(String::new(), |team| format!(" ({})", TEAMS[team]));
        let shape = pb::Shape {
            id: index as u32,
            label: format!("point {}{owner}", NAMES[index]),
            colour: self.owner.map(|team| COLOURS[team]),
            points: vec![field.arena.write_point(self.at)],
            radius: RADIUS_M * field.arena.units_per_metre(),
            ..Default::default()
        };
        field.arena.pending().shapes.push(shape);
    }

    fn contains(&self, feet: Vec3) -> bool {
        feet.xz().distance(self.at.xz()) <= RADIUS_M && (feet.y - self.at.y).abs() <= STOREY_M
    }
}
