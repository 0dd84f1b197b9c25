//! Wherever the arena's physics can walk a body with a little margin, a bot gets there.

use std::f32::consts::TAU;

use glam::Vec3;
use hindbrain_model::Flat;
use hindbrain_scenario::{Named, Overrides};
use hindbrain_sdk::pb::OrderStatus;

use crate::{
    layouts::{Dice, Layout, for_seeds},
    support::{lines_of, play},
};

/// The body that proves a course is this much wider and taller than the bot, and steps less high.
const MARGIN_M: f32 = 0.04;
const PROVING_SPEED: f32 = 2.0;
const PAD_M: f32 = 4.0;

#[derive(Clone, Copy)]
struct Body {
    radius: f32,
    height: f32,
    step: f32,
}

impl Body {
    fn actor(self) -> String {
        let Self { radius, height, step } = self;
        format!(
            "[[actor]]\nname = 'a'\nteam = 'a'\nat = [0, 0, 0]\nradius = {radius:.3}\nheight = {height:.3}\nstep_height = {step:.3}\njump_height = 0\n"
        )
    }
}

/// Pads over nothing, joined by obstacles.
struct Course {
    layout: Layout,
    body: Body,
    /// A way along it. The last is the middle of the latest pad.
    way: Vec<Vec3>,
    names: Vec<&'static str>,
}

type Obstacle = (&'static str, fn(&mut Course, &mut Dice, Vec3, Vec3) -> Vec3);
const OBSTACLES: [Obstacle; 7] = [
    ("stairs", Course::stairs),
    ("spiral", Course::spiral),
    ("ramp", Course::ramp),
    ("plank", Course::plank),
    ("ledge", Course::ledge),
    ("gap", Course::gap),
    ("hazard", Course::hazard),
];

impl Course {
    fn new(dice: &mut Dice) -> Self {
        let step = dice.one_of(&[0.0, 0.12, 0.25, 0.35, 0.45, 0.6]);
        let body = Body { radius: dice.between(0.25, 0.6), height: dice.between(1.4, 2.2), step };
        let mut course =
            Self { layout: Layout::default(), body, way: vec![Vec3::ZERO], names: Vec::new() };
        course.layout.slab(Vec3::NEG_Z, Vec3::Z, 2.0);
        for _ in 0..3 {
            let (name, build) = dice.one_of(&OBSTACLES[if step > 0.1 { 0 } else { 2 }..]);
            let turn = if name == "hazard" {
                0.0
            } else {
                dice.one_of(&[0.0, 1.0]) * dice.between(-0.7, 0.7)
            };
            let (middle, ahead) = (course.way[course.way.len() - 1], Vec3::Z.turned(turn));
            let start = middle + ahead * (PAD_M / 2.0 + dice.between(1.0, 1.5));
            course.layout.slab(middle - ahead, start, PAD_M);
            course.way.push(start - ahead * 0.3);
            let end = build(&mut course, dice, start, ahead);
            course.layout.slab(end, end + ahead * PAD_M, PAD_M);
            course.way.extend([end + ahead, end + ahead * (PAD_M - 1.0)]);
            course.names.push(name);
        }
        course
    }

    /// Lays a slab, between walls half of the time.
    fn corridor(&mut self, dice: &mut Dice, from: Vec3, to: Vec3) -> f32 {
        let is_walled = dice.one_of(&[false, true]);
        let width = if is_walled {
            2.0 * self.body.radius + dice.between(0.12, 1.2)
        } else {
            dice.between(0.4, 2.5)
        };
        for side in [-0.5, 0.5].into_iter().filter(|_| is_walled) {
            self.layout.wall(from, to, side * width, self.body.height + self.body.step);
        }
        width
    }

    fn stairs(&mut self, dice: &mut Dice, start: Vec3, ahead: Vec3) -> Vec3 {
        let rise = (self.body.step - MARGIN_M) * dice.between(0.5, 1.0) * dice.one_of(&[-1.0, 1.0]);
        let (tread, steps) = (dice.between(0.3, 0.8).max(rise.abs()), dice.one_of(&[2, 4, 7]));
        let after = |step: u8| start + (ahead * tread + Vec3::Y * rise) * f32::from(step);
        let width = self.corridor(dice, start, after(steps));
        for step in 0..steps {
            self.layout.slab(after(step).with_y(after(step + 1).y), after(step + 1), width);
        }
        after(steps)
    }

    /// One whole turn.
    fn spiral(&mut self, dice: &mut Dice, start: Vec3, ahead: Vec3) -> Vec3 {
        let climb = self.body.height + self.body.step + dice.between(1.0, 1.6);
        let steps = (climb / (self.body.step - MARGIN_M) * dice.between(1.0, 1.3)).ceil().max(12.0);
        let (width, hand) = (dice.between(0.8, 2.0), dice.one_of(&[-1.0, 1.0]));
        let radius = (steps * 0.3 / TAU).max(PAD_M / 2.0 + 0.5) + width / 2.0;
        let centre = start + ahead.turned(hand * TAU / 4.0) * radius;
        let round = |step: f32| centre + (start - centre).turned(hand * TAU * step / steps);
        for step in (0..steps as u8).map(f32::from) {
            let height = Vec3::Y * (climb * (step + 1.0) / steps);
            let outward = round(step + 0.5) - centre;
            let [inner, outer] =
                [-0.5, 0.5].map(|it| centre + outward * (1.0 + it * width / radius) + height);
            self.layout.slab(inner, outer, 1.05 * TAU * (radius + width / 2.0) / steps);
            self.way.push(round(step + 0.5) + height);
        }
        start + Vec3::Y * climb
    }

    fn ramp(&mut self, dice: &mut Dice, start: Vec3, ahead: Vec3) -> Vec3 {
        let rise = dice.between(5.0, 43.0).to_radians().tan() * dice.one_of(&[-1.0, 1.0]);
        let end = start + (ahead + Vec3::Y * rise) * dice.between(1.5, 5.0);
        let width = self.corridor(dice, start, end);
        self.layout.slab(start, end, width);
        end
    }

    /// With a bend.
    fn plank(&mut self, dice: &mut Dice, start: Vec3, ahead: Vec3) -> Vec3 {
        let (width, rise) =
            (dice.between(0.2, 2.0 * self.body.radius), dice.one_of(&[0.0, -1.0, 1.0]));
        let bend = start + ahead * dice.between(2.5, 5.0) + Vec3::Y * rise;
        let corner = bend + ahead * 0.5;
        let last = corner + ahead.turned(dice.between(-1.2, 1.2)) * dice.between(1.0, 3.0);
        let end = last + ahead * 1.5;
        self.layout.slab(start, bend, width);
        for (from, to) in [(bend, corner), (corner, last), (last, end)] {
            self.layout.slab(from, to + (to - from).normalize() * (width / 2.0), width);
        }
        self.way.extend([corner, last]);
        end
    }

    fn ledge(&mut self, dice: &mut Dice, start: Vec3, ahead: Vec3) -> Vec3 {
        let (width, hand) = (self.body.radius * dice.between(0.7, 2.0), dice.one_of(&[-1.0, 1.0]));
        let end = start + ahead * dice.between(2.0, 6.0);
        self.layout.slab(start, end, width);
        self.layout.wall(start, end, hand * width / 2.0, self.body.height);
        let aside = ahead.rightward() * hand * (width / 2.0 - self.body.radius - MARGIN_M);
        self.way.extend([start - ahead * 0.2 + aside, end + ahead * 0.5 + aside]);
        end
    }

    fn gap(&mut self, dice: &mut Dice, start: Vec3, ahead: Vec3) -> Vec3 {
        let end = start + ahead * dice.between(0.3, 4.0);
        let width = 2.0 * self.body.radius + dice.between(0.09, 0.5);
        self.layout.slab(start, end, width);
        [-0.5, 0.5]
            .into_iter()
            .for_each(|it| self.layout.wall(start, end, it * width, self.body.height));
        end
    }

    /// A wide floor that burns, but for a strip along one side.
    fn hazard(&mut self, dice: &mut Dice, start: Vec3, ahead: Vec3) -> Vec3 {
        let (end, strip) = (start + ahead * 8.0, dice.between(0.6, 2.0));
        self.layout.slab(start, end, 8.0);
        let top = dice.one_of(&[0.01, 0.05, 0.5]);
        self.layout
            .hazard(start + Vec3::new(-5.0, -0.2, 2.5), start + Vec3::new(4.0 - strip, top, 5.5));
        self.way.extend([1.0, 7.0].map(|along| start + Vec3::new(4.0 - strip / 2.0, 0.0, along)));
        end
    }

    /// Whether a slightly worse body, steered along the way, comes to its end unhurt.
    fn is_walkable(&self) -> bool {
        let Body { radius, height, step } = self.body;
        let worse = Body {
            radius: radius + MARGIN_M,
            height: height + MARGIN_M,
            step: (step - MARGIN_M).max(0.0),
        };
        let (mut script, mut seconds) = (String::new(), 0.0);
        for leg in self.way.windows(2) {
            script +=
                &format!("{{ t = {seconds}, walk_to = {}, speed = {PROVING_SPEED} }},", leg[1]);
            seconds += leg[0].flat_distance(leg[1]) / PROVING_SPEED + 0.4;
        }
        let scenario =
            self.layout.scenario(seconds, &format!("{}script = [{script}]", worse.actor()));
        let outcome = play(&scenario, &Overrides::default());
        let last = lines_of(&outcome, "a").last().unwrap();
        last.at.distance(self.way[self.way.len() - 1]) < 0.3 && last.health == 100.0
    }
}

#[test]
fn a_bot_gets_wherever_a_body_can_be_walked_and_reports_arriving_nowhere_else() {
    let mut walkable = 0;
    let seeds = for_seeds("course", 40, |mut dice| {
        let course = Course::new(&mut dice);
        let (goal, is_walkable) = (course.way[course.way.len() - 1], course.is_walkable());
        walkable += u64::from(is_walkable);
        let length: f32 = course.way.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let actor = format!(
            "{}profile = 'veteran'\norder = {{ go_to = {goal:.3} }}\n",
            course.body.actor()
        );
        let (scenario, conditions) =
            (course.layout.scenario(3.0 + length / 2.0, &actor), dice.conditions());
        let outcome = play(&scenario, &conditions);

        let says_arrived = |line: &&hindbrain_scenario::ActorLine| {
            line.bot
                .as_ref()
                .is_some_and(|bot| bot.order_status == Some(Named(OrderStatus::Arrived)))
        };
        let last = lines_of(&outcome, "a").last().unwrap();
        let fault = match lines_of(&outcome, "a")
            .filter(says_arrived)
            .find(|it| it.at.distance(goal) > 1.2)
        {
            Some(line) => format!("it said that it had arrived at {}", line.at),
            None if is_walkable && !says_arrived(&last) => format!("it ended at {:.1}", last.at),
            None if last.health < 100.0 => "it was burnt".to_owned(),
            None => return Ok(()),
        };
        Err((
            format!(
                "{:?} at {:?} Hz and {:?} ms: {fault}",
                course.names, conditions.tick_hz, conditions.delay_ms
            ),
            scenario,
        ))
    });
    println!("{walkable} of {seeds} courses could be walked");
    assert!(4 * walkable >= 3 * seeds);
}
