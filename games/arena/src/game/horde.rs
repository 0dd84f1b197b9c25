//! A few defenders hold a place against growing waves of rushers and gunners, some of them asleep.
//! Each wave has a boss, and the defenders have a medic.

use std::collections::BTreeMap;

use glam::Vec3;
use hindbrain_sdk::pb;
use serde::Serialize;

use super::{
    Field, Figures, MOST_BOTS, Mode, Rules,
    sites::{Sites, furthest_from, middle_of, preferably},
    specialists,
};
use crate::{
    Actor, ActorId, ActorSpec, Dormancy, Error, Gift, Order, Presence, Task, Weapon, error::check,
};

const BOTS_PER_DEFENDER: usize = 6;
/// One in this many of the horde has a gun.
const GUNNER_EVERY: usize = 7;
/// One in this many lies in wait until it is disturbed, or the rest of its wave is dead.
const SLEEPER_EVERY: usize = 4;
const HOLDOUT_RADIUS_M: f32 = 5.0;
const MOST_ATTACKERS: u32 = 2;
/// No sound from further off wakes a sleeper.
const EARSHOT_M: f32 = 10.0;
const DEFENDER_RESPAWN_S: f64 = 8.0;
const BREATHER_S: f64 = 4.0;
/// The next wave comes after this long even if some of the last still live, perhaps stranded.
const LONGEST_WAVE_S: f64 = 45.0;
/// How often each of the horde is told where its prey is.
const SCENT_S: f64 = 1.0;
/// The first wave is half of the horde, and this one is all of it.
const FULL_WAVE: usize = 4;
const HORDE_PROFILE: &str = "horde_temperament";

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct HordeFigures {
    /// The middle of what the defenders hold.
    pub holdout: Vec3,
    pub defenders: usize,
    /// How many have begun.
    pub waves: usize,
    pub waves_cleared: usize,
    pub horde_deaths: u64,
    pub defender_deaths: u64,
    pub sleepers_woken: u64,
    /// How often each ability has been used.
    pub abilities_used: BTreeMap<String, u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Duty {
    /// Dead, or not yet part of a wave.
    Away,
    /// In this wave, and waiting for room to enter.
    Called {
        sleeps: bool,
    },
    Asleep,
    Hunting(Option<ActorId>),
}

pub struct Waves {
    holdout: Vec3,
    lairs: Vec<Vec3>,
    defenders: Vec<ActorId>,
    horde: Vec<(ActorId, Duty)>,
    waves: usize,
    waves_cleared: usize,
    sleepers_woken: u64,
    next_wave_s: f64,
    next_scent_s: f64,
}

impl Mode for Waves {
    fn allows(_: Gift) -> bool {
        false
    }

    fn open(field: &mut Field, rules: &Rules) -> Result<Self, Error> {
        check("the number of bots in a horde game", rules.bots as f32, 2.0..=MOST_BOTS as f32)?;
        let mut sites = Sites::new(&field.arena, &field.spawns);
        let middle = middle_of(&field.spawns);
        let site = sites.take(HOLDOUT_RADIUS_M, |place| place.distance(middle));
        let holdout = site.ok_or(Error::NoSpawnPoint)?;
        let far_m = furthest_from(holdout, &field.spawns).distance(holdout) / 2.0;
        let lairs = preferably(&field.spawns, |spawn| spawn.distance(holdout) >= far_m);
        let eye = holdout + Vec3::Y * field.arena.physics().height;
        let is_hidden = |lair: Vec3| field.arena.stage().first_solid(eye, lair - holdout).is_some();
        let lairs = preferably(&lairs, is_hidden);

        field.arena.add_profile(temperament(rules.profile(1)));
        let count = rules.bots.div_ceil(BOTS_PER_DEFENDER);
        let mut defenders: Vec<_> = (1..=count).map(defender).collect();
        if let Some(last) = defenders.last_mut().filter(|_| count > 1) {
            *last = specialists::medic(&mut field.arena, last.clone());
        }
        let defenders = defenders
            .into_iter()
            .map(|it| field.enlist("defenders", rules.profile(0), it))
            .collect();
        let mut horde: Vec<_> = (1..=rules.bots - count).map(monster).collect();
        // The last of the first wave, so that it comes with every one.
        if let Some(first_wave) = horde.len().div_ceil(2).checked_sub(1).filter(|&it| it > 0) {
            horde[first_wave] = specialists::boss(&mut field.arena);
        }
        let horde = horde
            .into_iter()
            .map(|it| (field.enlist("horde", HORDE_PROFILE, it), Duty::Away))
            .collect();
        let shape = pb::Shape {
            label: "holdout".to_owned(),
            points: vec![field.arena.write_point(holdout)],
            radius: HOLDOUT_RADIUS_M * field.arena.units_per_metre(),
            ..Default::default()
        };
        field.arena.pending().shapes.push(shape);
        Ok(Self {
            holdout,
            lairs,
            defenders,
            horde,
            waves: 0,
            waves_cleared: 0,
            sleepers_woken: 0,
            next_wave_s: BREATHER_S,
            next_scent_s: 0.0,
        })
    }

    fn referee(&mut self, field: &mut Field) {
        for &id in &self.defenders {
            if field.is_due(id, DEFENDER_RESPAWN_S) && field.spawn(id, &[self.holdout]) {
                let centre = self.holdout;
                field
                    .arena
                    .order(id, Task::Defend { centre, radius: HOLDOUT_RADIUS_M, height: None });
            }
        }
        let now = field.arena.time_s();
        if now >= self.next_wave_s {
            self.call_wave(field);
        }
        let was_fighting = !self.is_cleared();
        self.muster(field);
        if was_fighting && self.is_cleared() {
            self.end_wave(field);
        }
        if now >= self.next_scent_s {
            self.next_scent_s = now + SCENT_S;
            self.give_scent(field);
        }
    }

    fn figures(&self, field: &Field) -> Figures {
        let (defenders, horde) = field.scores.split_at(self.defenders.len());
        Figures::Horde(HordeFigures {
            holdout: self.holdout,
            defenders: defenders.len(),
            waves: self.waves,
            waves_cleared: self.waves_cleared,
            horde_deaths: horde.iter().map(|score| score.deaths).sum(),
            defender_deaths: defenders.iter().map(|score| score.deaths).sum(),
            sleepers_woken: self.sleepers_woken,
            abilities_used: field.abilities_used.clone(),
        })
    }
}

impl Waves {
    fn is_cleared(&self) -> bool {
        self.horde.iter().all(|&(_, duty)| duty == Duty::Away)
    }

    fn call_wave(&mut self, field: &mut Field) {
        let steps = FULL_WAVE - 1;
        let size = (self.horde.len() * (steps + self.waves.min(steps))).div_ceil(2 * steps);
        for (number, (_, duty)) in (1_usize..).zip(&mut self.horde[..size]) {
            if *duty == Duty::Away {
                *duty = Duty::Called { sleeps: number.is_multiple_of(SLEEPER_EVERY) };
            }
        }
        self.waves += 1;
        self.next_scent_s = 0.0;
        self.next_wave_s = field.arena.time_s() + LONGEST_WAVE_S;
        field.announce(format!("wave {} begins, {size} strong", self.waves), None);
    }

    fn end_wave(&mut self, field: &mut Field) {
        self.waves_cleared += 1;
        self.next_wave_s = field.arena.time_s() + BREATHER_S;
        for &id in &self.defenders {
            field.arena.set_health(id, ActorSpec::default().health);
        }
        field.announce(format!("wave {} is cleared", self.waves), None);
    }

    /// Brings in those that are called, and notes who has died or woken.
    fn muster(&mut self, field: &mut Field) {
        for (id, duty) in &mut self.horde {
            match (*duty, field.living(*id).map(|actor| field.arena.is_awake(actor))) {
                (Duty::Called { sleeps }, _) => {
                    if !field.spawn(*id, &self.lairs) {
                        continue;
                    }
                    let dormant = sleeps.then(Dormancy::default);
                    field.arena.order(*id, Order { dormant, ..Task::GoTo(self.holdout).into() });
                    *duty = if sleeps { Duty::Asleep } else { Duty::Hunting(None) };
                }
                (_, None) => *duty = Duty::Away,
                (Duty::Asleep, Some(true)) => {
                    self.sleepers_woken += 1;
                    *duty = Duty::Hunting(None);
                }
                _ => {}
            }
        }
    }

    /// Sets each hunter on the nearest defender. Once no hunter is left, that wakes the sleepers.
    fn give_scent(&mut self, field: &mut Field) {
        let has_hunters = self.horde.iter().any(|(_, duty)| matches!(duty, Duty::Hunting(_)));
        for (id, duty) in &mut self.horde {
            let Some(feet) = field.living(*id).map(Actor::feet) else { continue };
            let living = self.defenders.iter().filter_map(|&defender| field.living(defender));
            let distance = |defender: &Actor| defender.feet().distance(feet);
            let nearest = living.min_by(|a, b| distance(a).total_cmp(&distance(b)));
            let Some((entity, at)) = nearest.map(|it| (it.id(), it.feet())) else { return };
            match duty {
                Duty::Asleep if has_hunters => continue,
                Duty::Hunting(prey) if *prey != Some(entity) => {
                    *prey = Some(entity);
                    field.arena.order(*id, Task::Attack { entity, last_known: Some(at) });
                }
                _ => {}
            }
            field.arena.reveal(entity, Some(*id), None);
        }
    }
}

fn defender(number: usize) -> ActorSpec {
    ActorSpec {
        name: format!("guard-{number}"),
        weapons: vec![Weapon::MagazineRifle.into()],
        stances: true,
        revivable_s: DEFENDER_RESPAWN_S,
        presence: Presence { max_attackers: Some(MOST_ATTACKERS), ..Default::default() },
        ..Default::default()
    }
}

fn monster(number: usize) -> ActorSpec {
    let has_gun = number.is_multiple_of(GUNNER_EVERY);
    let (name, weapon) =
        if has_gun { ("gunner", Weapon::ShardRifle) } else { ("rusher", Weapon::Claws) };
    ActorSpec {
        name: format!("{name}-{number}"),
        team: 1,
        // So that a rusher can sprint.
        stances: !has_gun,
        weapons: vec![weapon.into()],
        // A gunner is the one to shoot first.
        presence: Presence { threat: has_gun.then_some(2.0), ..Default::default() },
        ..Default::default()
    }
}

/// Whatever its skill, the horde comes straight on.
fn temperament(skill: &str) -> pb::Profile {
    pb::Profile {
        name: HORDE_PROFILE.to_owned(),
        base: skill.to_owned(),
        retreats: Some(false),
        dodges: Some(false),
        calls_out: Some(false),
        investigate_radius_m: Some(EARSHOT_M),
        ..Default::default()
    }
}
