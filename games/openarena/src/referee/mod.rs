//! Starting, measuring and ending a match against the game's own bots. Only `match` uses it.

mod conduct;
mod fairness;
mod gunplay;
mod lobby;
pub mod report;
mod trace;
mod trials;
mod view;

use std::time::Duration;

use cpu_time::{ProcessTime, ThreadTime};
use fairness::Judge;
use lobby::Lobby;
use report::{Cheat, Gunplay, KICK_OFF, Measured, Outcome, PLAN_VARIABLE, Plan};
use trials::Trials;
use view::View;

use crate::{
    adapter::{connection::Extras, roster::Roster, session::Session},
    engine::Engine,
    game::{
        rules::Rules,
        world::flags::{BLUE, RED},
    },
};

/// With fewer ordinary spawn points than this, a flag map's team spawn points are used too.
const FEWEST_SPAWNS: usize = 4;
/// The game lists spawn points in arrays on its stack, and overruns them if there are too many.
const MOST_SPAWNS: usize = 64;
/// By this level time the items have dropped to the floor.
const SETTLED_MS: i32 = 1000;

pub struct Referee {
    plan: Plan,
    pub cpu: Cpu,
    stage: Stage,
    /// It watches from when the first bot could join, since bots remember from then.
    judge: Option<Judge>,
}

/// Time spent on the game's thread.
#[derive(Default)]
pub struct Cpu {
    pub ours: Duration,
    pub theirs: Duration,
}

enum Stage {
    Waiting(Lobby),
    Playing(Box<Play>),
    Trying(Trials),
    Over,
}

struct Play {
    began_ms: i32,
    process_clock: ProcessTime,
    thread_clock: ThreadTime,
    frames: u64,
    names: Vec<String>,
    /// Ours, then theirs.
    gunplay: [Gunplay; 2],
    conduct: conduct::Monitor,
    trace: Option<trace::Trace>,
}

impl Referee {
    pub fn from_environment(engine: Engine) -> Option<Self> {
        let plan = std::fs::read(std::env::var_os(PLAN_VARIABLE)?)
            .and_then(|json| Ok(serde_json::from_slice(&json)?))
            .inspect_err(|fault| {
                engine.say(&format!("{PLAN_VARIABLE}: {fault}"));
                engine.queue_command("quit");
            })
            .ok()?;
        Some(Self {
            plan,
            cpu: Cpu::default(),
            stage: Stage::Waiting(Lobby::default()),
            judge: None,
        })
    }

    /// Makes a flag map fit for team deathmatch if need be, and gives the game's random seed.
    pub fn prepare_game(&self, engine: Engine) -> i32 {
        let map =
            engine.read_file(&format!("maps/{}.bsp", engine.cvar("mapname"))).unwrap_or_default();
        let text = String::from_utf8_lossy(&map);
        // The game takes either for an ordinary spawn point.
        let spawns = text.matches("\"info_player_deathmatch\"").count()
            + text.matches("\"info_player_start\"").count();
        let is_short = spawns < FEWEST_SPAWNS && !Rules::read(engine).is_capture_the_flag;
        engine.open_team_spawns(if is_short { MOST_SPAWNS - spawns } else { 0 });
        // The C library treats seeds 0 and 1 alike.
        self.plan.seed.wrapping_add(1) as i32
    }

    pub fn extras(&self) -> Extras {
        Extras { percepts: true, transparent_walls: self.plan.cheat == Some(Cheat::Wallhack) }
    }

    /// Checks what the bots were given, while the game is still as they were told of it.
    pub fn examine(&mut self, engine: Engine, session: &Session) {
        if let Some(judge) = &mut self.judge {
            for (tick, percepts) in &session.percepts {
                judge.examine(engine, *tick, percepts);
            }
        }
    }

    pub fn watch(&mut self, engine: Engine, session: &mut Session, roster: &Roster) {
        if let Some(judge) = &mut self.judge {
            judge.watch(engine, &session.world, session.tick_number());
        }
        let progress =
            match (session.connection.fault.as_ref().or(session.refusal.as_ref()), &mut self.stage)
            {
                (_, Stage::Over) => Ok(None),
                (Some(fault), _) => Err(fault.clone()),
                (None, Stage::Waiting(_)) => self.kick_off(engine, session).map(|()| None),
                (None, Stage::Trying(trials)) => {
                    let trials = trials.advance(engine, &self.plan, session);
                    Ok(trials.map(|trials| Measured { trials, ..Measured::default() }))
                }
                (None, Stage::Playing(_)) => self.measure(session, roster),
            };
        if let Some(outcome) = progress.transpose() {
            self.finish(engine, outcome);
        }
    }

    pub fn finish(&mut self, engine: Engine, outcome: Outcome) {
        self.stage = Stage::Over;
        let json = serde_json::to_vec(&outcome).map_err(std::io::Error::from);
        if let Err(fault) = json.and_then(|json| std::fs::write(&self.plan.outcome, json)) {
            engine.say(&format!("cannot write {}: {fault}", self.plan.outcome.display()));
        }
        engine.queue_command("quit");
    }

    /// Adds the players, and begins once they are all in.
    fn kick_off(&mut self, engine: Engine, session: &Session) -> Result<(), String> {
        if !session.is_connected() || session.world.now_ms < SETTLED_MS {
            return Ok(());
        }
        let (Stage::Waiting(lobby), plan) = (&mut self.stage, &self.plan) else { return Ok(()) };
        session.check_profile(&plan.profile)?;
        if !plan.links.is_empty() {
            self.stage = Stage::Trying(Trials::default());
            return Ok(());
        }
        let lacks_flag = |team| session.world.flag(team).is_none();
        if session.rules.is_capture_the_flag && (lacks_flag(RED) || lacks_flag(BLUE)) {
            return Err(format!("{} has no flags; use a map such as oa_ctf2", session.rules.map));
        }
        let names: Vec<_> = (0..2 * plan.per_side).map(|slot| lobby::name(plan, slot)).collect();
        let is_ours = || (0..names.len()).map(|slot| plan.is_ours(slot)).collect();
        self.judge.get_or_insert_with(|| Judge::new(is_ours(), &names, &session.fog));
        if !lobby.advance(engine, plan, &session.world)? {
            return Ok(());
        }
        engine.say(KICK_OFF);
        self.cpu = Cpu::default();
        self.stage = Stage::Playing(Box::new(Play {
            began_ms: session.world.now_ms,
            process_clock: ProcessTime::now(),
            thread_clock: ThreadTime::now(),
            frames: 0,
            gunplay: Default::default(),
            conduct: conduct::Monitor::default(),
            trace: plan.trace.as_deref().map(trace::Trace::create).transpose()?,
            names,
        }));
        Ok(())
    }

    /// Gives the measures once time is up.
    fn measure(&mut self, session: &Session, roster: &Roster) -> Result<Option<Measured>, String> {
        let (Stage::Playing(play), plan) = (&mut self.stage, &self.plan) else { return Ok(None) };
        let is_missing = |&slot: &usize| {
            roster.has(slot) != plan.is_ours(slot) || !lobby::is_in(plan, &session.world, slot)
        };
        if let Some(slot) = (0..play.names.len()).find(is_missing) {
            return Err(format!("{} is not in its team", play.names[slot]));
        }
        let t = f64::from(session.world.now_ms - play.began_ms) / 1000.0;
        let view = View { session, plan, names: &play.names, t };
        play.frames += 1;
        gunplay::tally(&view, &mut play.gunplay);
        play.conduct.update(&view);
        if let Some(trace) = &mut play.trace {
            trace.write(&view, t >= plan.seconds)?;
        }
        if t < plan.seconds {
            return Ok(None);
        }
        let other_threads =
            play.process_clock.elapsed().saturating_sub(play.thread_clock.elapsed());
        let [ours, theirs] = std::mem::take(&mut play.gunplay);
        Ok(Some(Measured {
            frames: play.frames,
            module_cpu_s: self.cpu.ours.as_secs_f64(),
            other_threads_cpu_s: other_threads.as_secs_f64(),
            stock_bots_cpu_s: self.cpu.theirs.as_secs_f64(),
            ours,
            theirs,
            conduct: std::mem::take(&mut play.conduct).finish(),
            fairness: self.judge.take().map(|it| it.finish(play.began_ms)).unwrap_or_default(),
            trials: Vec::new(),
        }))
    }
}
