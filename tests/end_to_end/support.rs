//! What the tests share.

use std::{
    path::Path,
    process::{Command, Output},
    sync::{Arc, LazyLock},
};

use hindbrain_arena::{Deathmatch, Report, Rules, Settings, Stage, built_in_level};
use hindbrain_embedded::{EmbeddedMatch, Resources};
use hindbrain_host::{Host, Server};
use hindbrain_scenario::{ActorLine, Event, Line, Outcome, Overrides, Scenario};
use hindbrain_sdk::{LevelData, Match, Setup, pb};
use hindbrain_wire::{LevelName, LevelSource, Space};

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

/// Eight bots on the built-in level.
pub fn arena() -> Deathmatch {
    let level = built_in_level();
    let rules = Rules {
        bots: 8,
        profiles: vec!["veteran".into()],
        spawns: level.spawns.clone(),
        ..Rules::default()
    };
    Deathmatch::new(
        Stage::new(&level).unwrap(),
        Settings { delay_s: 0.05, ..Settings::default() },
        rules,
    )
    .unwrap()
}

/// Twenty seconds of that. `between` is called after each tick.
pub fn deathmatch(address: &str, between: impl FnMut(u64)) -> Report {
    deathmatch_on(|setup| Match::open_blocking(address, setup).unwrap(), between)
}

pub fn deathmatch_on(open: impl FnOnce(Setup) -> Match, mut between: impl FnMut(u64)) -> Report {
    let mut game = arena();
    let mut service = open(game.setup(true));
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

/// Waits for something that another thread or process is bringing about.
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    for _ in 0..3000 {
        if has_happened() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("it never came about that {what}");
}

pub const GEOMETRY: usize = 0;
pub const BRAIN: usize = 1;
pub const WORLD: usize = 2;

/// Two replicas of each service in this process. Each can be stopped, and comes back at its address.
pub struct Fleet {
    host: Host,
    replicas: [Vec<(std::net::SocketAddr, Option<Arc<Server>>)>; 3],
}

impl Fleet {
    pub fn new(host: Host) -> Self {
        let mut fleet =
            Self { host: host.with_threads(1.try_into().unwrap()), replicas: Default::default() };
        for service in [GEOMETRY, GEOMETRY, BRAIN, BRAIN, WORLD, WORLD] {
            let server = fleet.start(service, LOCAL);
            fleet.replicas[service].push((server.address(), Some(Arc::new(server))));
        }
        fleet
    }

    fn start(&self, service: usize, address: std::net::SocketAddr) -> Server {
        let (geometry, brain, mut server) = (self.addresses(GEOMETRY), self.addresses(BRAIN), None);
        // Some other test's connection may have the port for a moment.
        eventually("the port was free", || {
            let host = self.host.clone();
            server = match service {
                GEOMETRY => host.serve_geometry(address),
                BRAIN => host.serve_brain(address, &geometry),
                _ => host.serve_world(address, &brain, &geometry),
            }
            .ok();
            server.is_some()
        });
        server.unwrap()
    }

    pub fn addresses(&self, service: usize) -> String {
        self.replicas[service]
            .iter()
            .map(|(address, _)| address.to_string())
            .collect::<Vec<_>>()
            .join(",")
    }

    pub fn matches(&self, service: usize) -> Vec<u32> {
        self.replicas[service]
            .iter()
            .map(|(_, server)| server.as_ref().map_or(0, |server| server.matches()))
            .collect()
    }

    fn take_busiest(&mut self, service: usize) -> Arc<Server> {
        let running = self.replicas[service].iter_mut().filter(|(_, server)| server.is_some());
        running
            .max_by_key(|(_, server)| server.as_ref().unwrap().matches())
            .unwrap()
            .1
            .take()
            .unwrap()
    }

    pub fn kill(&mut self, service: usize) {
        drop(self.take_busiest(service));
    }

    /// The thread ends when the replica has stopped, and says how many matches it still had.
    pub fn drain(
        &mut self,
        service: usize,
        deadline: std::time::Duration,
    ) -> std::thread::JoinHandle<u32> {
        let server = self.take_busiest(service);
        assert!(server.matches() > 0);
        std::thread::spawn(move || {
            server.drain(deadline);
            server.matches()
        })
    }

    pub fn revive(&mut self, service: usize) {
        for index in 0..self.replicas[service].len() {
            if let (address, None) = self.replicas[service][index] {
                self.replicas[service][index].1 = Some(Arc::new(self.start(service, address)));
            }
        }
    }
}

/// The seeds that `SIMULATION_SEEDS` names, such as `40..50`.
pub fn seeds(usual: std::ops::Range<u64>) -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("SIMULATION_SEEDS") else { return usual };
    let (first, end) = range.split_once("..").expect("a range such as 40..50");
    first.parse().unwrap()..end.parse().unwrap()
}

/// A match on this thread, with none of the SDK between.
pub fn bare_match(
    setup: &Setup,
    open: pb::Open,
    resources: &Resources,
) -> Result<(EmbeddedMatch, pb::Opened), tonic::Status> {
    let name = LevelName::new(setup.level.hashes(), Space::read(None).unwrap()).unwrap();
    let chunks = name.chunks.iter().map(|hash| setup.level.chunk(hash).unwrap().clone()).collect();
    let open = pb::Open { settings: Some(setup.settings.clone()), ..open };
    EmbeddedMatch::open(open, LevelSource { name, chunks }, resources.clone())
}

/// An order to work at something that is within reach of a bot at `x`.
pub fn planting(bot: u64, x: f32, seconds: f32) -> pb::Order {
    let job = pb::Interact { point: Some([x, 1.0, -0.5].into()), seconds, ..Default::default() };
    let engagement = pb::Engagement::HoldFire.into();
    pb::Order { bot, task: Some(pb::order::Task::Interact(job)), engagement, ..Default::default() }
}
