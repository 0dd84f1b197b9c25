//! What the tests share.

use std::{
    path::Path,
    process::{Command, Output},
    sync::LazyLock,
};

use hindbrain_arena::{Deathmatch, Report, Rules, Settings, Stage, built_in_level};
use hindbrain_host::{Host, Server};
use hindbrain_scenario::{ActorLine, Event, Line, Outcome, Overrides, Scenario};
use hindbrain_sdk::{LevelData, Match, Setup, pb};

pub const LOCAL: std::net::SocketAddr =
    std::net::SocketAddr::new(std::net::IpAddr::V4(std::net::Ipv4Addr::LOCALHOST), 0);

/// One service for all the tests, which therefore also run side by side in it.
pub fn service() -> String {
    static SERVER: LazyLock<Server> = LazyLock::new(|| Host::default().serve(LOCAL).unwrap());
    SERVER.address().to_string()
}

pub fn hindbrain(arguments: &[&str]) -> Output {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bakes");
    Command::new(env!("CARGO_BIN_EXE_hindbrain"))
        .args(arguments)
        .env("HINDBRAIN_CACHE_DIR", cache)
        .output()
        .unwrap()
}

/// Runs a command with `--json`, whose whole output must be one object.
pub fn json(arguments: &[&str]) -> serde_json::Value {
    let output = hindbrain(&[arguments, &["--json"]].concat());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

pub fn play(scenario: &str, overrides: &Overrides) -> Outcome {
    Scenario::parse(scenario, Path::new("test.toml")).unwrap().run(&service(), overrides).unwrap()
}

pub fn lines_of<'a>(outcome: &'a Outcome, actor: &'a str) -> impl Iterator<Item = &'a ActorLine> {
    outcome.trace.iter().filter_map(move |line| match line {
        Line::Actor(line) if *line.actor == *actor => Some(line),
        _ => None,
    })
}

pub fn events(outcome: &Outcome) -> impl Iterator<Item = (f64, &Event)> {
    outcome.trace.iter().filter_map(|line| match line {
        Line::Event(line) => Some((line.t, &line.event)),
        Line::Actor(_) => None,
    })
}

/// Twenty seconds of eight bots on the built-in level. `between` is called after each tick.
pub fn deathmatch(address: &str, mut between: impl FnMut(u64)) -> Report {
    let level = built_in_level();
    let rules = Rules {
        bots: 8,
        profiles: vec!["veteran".into()],
        spawns: level.spawns.clone(),
        ..Rules::default()
    };
    let mut game = Deathmatch::new(
        Stage::new(&level).unwrap(),
        Settings { delay_s: 0.05, ..Settings::default() },
        rules,
    )
    .unwrap();
    let mut service = Match::open_blocking(address, game.setup(true)).unwrap();
    for tick in 0..400 {
        game.take_declarations().into_iter().for_each(|declarations| service.declare(declarations));
        game.accept(service.step_blocking(game.tick()).unwrap());
        game.advance();
        between(tick);
    }
    assert!(game.report().kills > 0);
    game.report()
}

/// A square of floor.
pub fn floor(half_width: f32) -> pb::LevelChunk {
    let vertices = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
        .map(|[x, z]| [x * half_width, 0.0, z * half_width]);
    let mesh = pb::Mesh {
        vertices: vertices.concat(),
        indices: vec![0, 2, 1, 0, 3, 2],
        ..Default::default()
    };
    pb::LevelChunk { meshes: vec![mesh], ..Default::default() }
}

/// A lockstep match with nothing declared but bot 1.
pub fn smallest_game() -> Setup {
    let mut setup = Setup::new(LevelData::new(floor(20.0)));
    setup.settings.lockstep = true;
    setup.declarations.bots.push(bot(1));
    setup
}

pub fn bot(id: u64) -> pb::Bot {
    pb::Bot { id, profile: "perfect".into(), ..Default::default() }
}

/// Each is its own team, and faces -Z.
pub fn entity(id: u64, position: [f32; 3]) -> pb::Entity {
    pb::Entity { id, team: id as u32, position: Some(position.into()), ..Default::default() }
}

/// Bot 1 at the origin, with entity 2 straight ahead of it.
pub fn face_off(number: u64) -> pb::Tick {
    let entities = vec![entity(1, [0.0; 3]), entity(2, [0.0, 0.0, -10.0])];
    pb::Tick { number, time_s: number as f64 * 0.05, entities, ..Default::default() }
}

pub fn status(intents: &pb::Intents) -> pb::Status {
    intents.intents[0].status.unwrap()
}
