//! Traces, metrics, recordings and explanations.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
    sync::mpsc,
    time::Duration,
};

use axum::{Router, body::Bytes, routing::post};
use hindbrain_ops::HttpServer;
use hindbrain_sdk::{Match, pb};
use opentelemetry_proto::tonic::{
    collector::trace::v1::ExportTraceServiceRequest, trace::v1::Span,
};
use prost::Message;
use tempfile::TempDir;

use crate::support::{LOCAL, face_off, hindbrain, json, smallest_game};

/// Receives OTLP over HTTP, and hands on each span with its service's name.
pub fn collector() -> (HttpServer, mpsc::Receiver<(String, Span)>) {
    let (sender, spans) = mpsc::channel();
    let receive = async move |body: Bytes| {
        for batch in ExportTraceServiceRequest::decode(body).unwrap().resource_spans {
            let service = format!(
                "{:?}",
                batch
                    .resource
                    .unwrap()
                    .attributes
                    .iter()
                    .find(|attribute| attribute.key == "service.name")
            );
            batch
                .scope_spans
                .into_iter()
                .flat_map(|scope| scope.spans)
                .for_each(|span| drop(sender.send((service.clone(), span))));
        }
    };
    (
        HttpServer::start(
            LOCAL,
            Default::default(),
            Router::new().route("/v1/traces", post(receive)),
        )
        .unwrap(),
        spans,
    )
}

pub struct Service {
    pub child: Child,
    pub address: String,
    admin: String,
}

impl Service {
    fn start(arguments: &[&str], collector: &HttpServer) -> Self {
        Self::spawn(
            Self::command(arguments)
                .env("OTEL_EXPORTER_OTLP_ENDPOINT", format!("http://{}", collector.address()))
                .env("OTEL_BSP_SCHEDULE_DELAY", "50")
                .env("RUST_LOG", "error"),
        )
    }

    pub fn command(arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hindbrain"));
        command.args(["serve", "--no-cache"]).args(arguments);
        if !arguments.contains(&"--listen") {
            command.args(["--listen", "127.0.0.1:0"]);
        }
        command
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut addresses = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .map(|line| line.unwrap().rsplit([' ', '/']).next().unwrap().to_owned());
        Self { address: addresses.next().unwrap(), admin: addresses.next().unwrap(), child }
    }

    pub fn request(&self, method_and_path: &str) -> String {
        let (mut socket, mut reply) = (TcpStream::connect(&self.admin).unwrap(), String::new());
        write!(socket, "{method_and_path} HTTP/1.0\r\n\r\n").unwrap();
        socket.read_to_string(&mut reply).unwrap();
        assert!(reply.contains(" 200 OK"), "{reply}");
        reply
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn three_services(collector: &HttpServer) -> [Service; 3] {
    let geometry = Service::start(&["geometry"], collector);
    let brain = Service::start(&["brain", "--geometry", &geometry.address], collector);
    [
        Service::start(
            &["world", "--geometry", &geometry.address, "--brain", &brain.address],
            collector,
        ),
        brain,
        geometry,
    ]
}

fn traced(number: u64, sampled: bool) -> pb::Tick {
    pb::Tick {
        traceparent: format!("00-{number:032x}-00000000000000ff-0{}", u8::from(sampled)),
        ..face_off(number)
    }
}

#[test]
fn three_processes_give_one_connected_trace_under_the_games_own_span() {
    let (collector, received) = collector();
    let services = three_services(&collector);
    let mut game = Match::open_blocking(&services[0].address, smallest_game()).unwrap();
    game.step_blocking(traced(1, false)).unwrap();
    game.step_blocking(traced(2, true)).unwrap();

    let spans: Vec<_> =
        (0..8).map(|_| received.recv_timeout(Duration::from_secs(60)).unwrap()).collect();
    let names: BTreeMap<_, _> =
        spans.iter().map(|(_, span)| (span.span_id.clone(), span.name.as_str())).collect();
    let parent = |span: &Span| {
        if span.parent_span_id == 0xff_u64.to_be_bytes() {
            "the game"
        } else {
            names[&span.parent_span_id]
        }
    };
    let edges: BTreeSet<_> =
        spans.iter().map(|(_, span)| (parent(span), span.name.as_str())).collect();
    let expected = [
        ("the game", "tick"),
        ("tick", "geometry"),
        ("geometry", "geometry.look"),
        ("tick", "brain"),
        ("brain", "brain.think"),
        ("brain.think", "bot.decide"),
        ("brain.think", "geometry"),
        ("geometry", "geometry.answer"),
    ];
    assert_eq!(edges, expected.into());
    assert!(spans.iter().all(|(_, span)| span.trace_id == 2_u128.to_be_bytes()));
    assert_eq!(spans.iter().map(|(service, _)| service).collect::<BTreeSet<_>>().len(), 3);
    let decision = format!(
        "{:?}",
        spans.iter().find(|(_, span)| span.name == "bot.decide").unwrap().1.attributes
    );
    assert!(decision.contains("\"engage\"") && decision.contains("\"saw_enemy\""), "{decision}");
}

#[test]
fn a_running_match_can_be_switched_to_full_tracing_and_shows_in_the_metrics() {
    let (collector, received) = collector();
    let service = Service::start(&[], &collector);
    let mut setup = smallest_game();
    setup.settings.name = "final".into();
    let mut game = Match::open_blocking(&service.address, setup).unwrap();
    game.step_blocking(traced(1, false)).unwrap();
    service.request("PUT /trace?match=final");
    game.step_blocking(traced(2, false)).unwrap();
    assert_eq!(
        received.recv_timeout(Duration::from_secs(60)).unwrap().1.trace_id,
        2_u128.to_be_bytes()
    );

    service.request("GET /livez");
    service.request("GET /readyz");
    let metrics = service.request("GET /metrics");
    for line in [
        "hindbrain_matches 1",
        "hindbrain_bots{state=\"engage\"} 1",
        "hindbrain_tick_seconds_count{stage=\"total\"} 2",
    ] {
        assert!(metrics.lines().any(|found| found == line), "{line} in {metrics}");
    }
}

#[test]
fn a_match_gets_geometry_back_when_it_restarts() {
    let (collector, _received) = collector();
    let [world, _brain, geometry] = three_services(&collector);
    let mut game = Match::open_blocking(&world.address, smallest_game()).unwrap();
    let address = geometry.address.clone();
    drop(geometry);
    assert_eq!(
        game.step_blocking(face_off(1)).unwrap().notices[0].kind(),
        pb::NoticeKind::GeometryLost
    );

    let _geometry =
        Service::start(&["geometry", "--listen", &address, "--admin", "127.0.0.1:0"], &collector);
    let fires = |number| {
        std::thread::sleep(Duration::from_millis(20));
        game.step_blocking(face_off(number)).unwrap().intents[0].fire.unwrap().trigger
    };
    assert!((2..3000).any(fires));
    let metrics = world.request("GET /metrics");
    assert!(metrics.contains(r#"hindbrain_failovers_total{service="geometry"} 1"#), "{metrics}");
}

#[test]
fn tracing_and_recording_change_no_intent_and_the_recording_replays() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("match.hbrec");
    let (file, (collector, received)) = (file.to_str().unwrap(), collector());
    let observed = Command::new(env!("CARGO_BIN_EXE_hindbrain"))
        .args(["demo", "--seconds", "10", "--json", "--no-cache", "--split", "--record", file])
        .env("OTEL_EXPORTER_OTLP_ENDPOINT", format!("http://{}", collector.address()))
        .env("OTEL_TRACES_SAMPLER", "always_on")
        .output()
        .unwrap();
    let observed: serde_json::Value = serde_json::from_slice(&observed.stdout).unwrap();
    assert_eq!(observed["digest"], json(&["demo", "--seconds", "10"])["digest"]);
    assert!(received.try_iter().count() > 200);

    let replayed = json(&["replay", file]);
    assert_eq!(
        (&replayed["ticks"], &replayed["same"], &replayed["cut_short"]),
        (&200.into(), &true.into(), &false.into())
    );
    let other = hindbrain(&["replay", file, "--profile", "expert"]);
    assert!(
        other.status.code() == Some(1)
            && String::from_utf8_lossy(&other.stdout).contains("first differ at tick")
    );
}

#[test]
fn a_recording_that_is_cut_short_opens_and_one_that_is_damaged_says_where() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("match.hbrec");
    let file = path.to_str().unwrap();
    json(&["demo", "--seconds", "5", "--record", file]);
    let whole = fs::read(&path).unwrap();
    for tail in [0, 4096] {
        fs::write(&path, [&whole[..whole.len() - 300], &vec![0; tail]].concat()).unwrap();
        let replayed = json(&["replay", file]);
        assert_eq!((&replayed["ticks"], &replayed["cut_short"]), (&99.into(), &true.into()));
    }
    for (index, cause) in [
        (3, "not a Hindbrain recording"),
        (21, "upgrade Hindbrain"),
        (26, "damaged at byte 24"),
        (whole.len() / 2, "damaged at byte"),
    ] {
        let mut damaged = whole.clone();
        damaged[index] ^= 0x40;
        fs::write(&path, damaged).unwrap();
        let output = hindbrain(&["replay", file]);
        assert!(
            output.status.code() == Some(2)
                && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
    fs::remove_file(&path).unwrap();
    json(&["demo", "--seconds", "120", "--record", file, "--record-budget-mb", "1"]);
    assert!((900_000..=1_000_000).contains(&fs::metadata(&path).unwrap().len()));
    assert_eq!(json(&["replay", file])["cut_short"], true);
}

#[test]
fn explain_says_what_a_bot_saw_and_why_it_held_fire() {
    let folder = TempDir::new().unwrap();
    let [scenario, recording] = ["glass.toml", "glass.hbrec"]
        .map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let text = r#"seconds = 2
        level.boxes = [{ min = [-9, -1, -9], max = [9, 0, 15] }]
        level.glass = [{ min = [-9, 0, 5], max = [9, 4, 5.1] }]
        actor = [
          { name = "guard", team = "red", profile = "regular", order = "hold", at = [0, 0, 0] },
          { name = "player", team = "blue", at = [0, 0, 10] },
        ]"#;
    fs::write(&scenario, text).unwrap();
    assert!(hindbrain(&["scenario", &scenario, "--record", &recording]).status.success());
    for at in [&["--at", "1.5"][..], &[]] {
        let said = String::from_utf8(
            hindbrain(&[&["explain", &recording, "--bot", "guard"], at].concat()).stdout,
        )
        .unwrap();
        for words in [
            "player (enemy), 10 m away, straight ahead",
            "It saw an enemy.",
            "The level is between the muzzle and the target.",
        ] {
            assert!(said.contains(words), "{words:?} in {said}");
        }
    }
    assert!(
        String::from_utf8_lossy(&hindbrain(&["explain", &recording, "--bot", "gard"]).stderr)
            .contains("[\"guard\"]")
    );
}
