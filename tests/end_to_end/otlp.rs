//! What the `OTEL_*` variables do, and what reaches the collector.
#![cfg(unix)]

use std::{io::Read, process::Stdio};

use hindbrain_sdk::Match;
use opentelemetry_proto::tonic::{common::v1::any_value::Value, trace::v1::Span};
use rustix::process::{Pid, Signal, kill_process};

use crate::{
    observability::{Service, collector},
    support::{face_off, smallest_game},
};

const TICKS: usize = 40;
const ALWAYS: (&str, &str) = ("OTEL_TRACES_SAMPLER", "always_on");

struct Run {
    spans: Vec<(String, Span)>,
    log: String,
}

impl Run {
    /// Plays a short match, and stops the service so that it sends all its spans.
    fn with(variables: &[(&str, &str)]) -> Self {
        let (collector, received) = collector();
        let mut service = Service::spawn(
            Service::command(&[])
                .env("OTEL_EXPORTER_OTLP_ENDPOINT", format!("http://{}", collector.address()))
                .env("RUST_LOG", "warn")
                .envs(variables.iter().copied())
                .stderr(Stdio::piped()),
        );
        let mut game = Match::open_blocking(&service.address, smallest_game()).unwrap();
        for number in 1..=TICKS {
            game.step_blocking(face_off(number as u64)).unwrap();
        }
        drop(game);
        kill_process(Pid::from_child(&service.child), Signal::TERM).unwrap();
        let mut log = String::new();
        service.child.stderr.take().unwrap().read_to_string(&mut log).unwrap();
        Self { spans: received.try_iter().collect(), log }
    }

    fn ticks(&self) -> usize {
        self.spans.iter().filter(|(_, span)| span.name == "tick").count()
    }
}

#[test]
fn a_plain_http_collector_needs_no_root_certificates() {
    let nothing = tempfile::tempdir().unwrap();
    let file = nothing.path().join("none.pem");
    std::fs::write(&file, "").unwrap();
    let rootless = [
        ("SSL_CERT_FILE", file.to_str().unwrap()),
        ("SSL_CERT_DIR", nothing.path().to_str().unwrap()),
        ALWAYS,
    ];
    assert_eq!(Run::with(&rootless).ticks(), TICKS);

    let mut secure = Service::command(&["--check"]);
    secure.envs(rootless).env("OTEL_EXPORTER_OTLP_ENDPOINT", "https://127.0.0.1:1");
    let said = String::from_utf8(secure.output().unwrap().stderr).unwrap();
    assert!(said.contains("install root certificates"), "{said}");
}

#[test]
fn a_sampler_that_is_incomplete_or_unknown_does_not_trace_every_tick() {
    for (sampler, argument, warns) in [
        ("parentbased_traceidratio", "", false),
        ("traceidratio", "", false),
        ("parentbased_traceidratio", "0,01", true),
        ("traceidratio", "10", true),
        ("jaeger_remote", "", true),
    ] {
        let run =
            Run::with(&[("OTEL_TRACES_SAMPLER", sampler), ("OTEL_TRACES_SAMPLER_ARG", argument)]);
        assert!(run.ticks() < 5, "{sampler} {argument}");
        assert_eq!(run.log.contains("OTEL_TRACES_SAMPLER"), warns, "{}", run.log);
    }
    let all = [("OTEL_TRACES_SAMPLER", "TraceIdRatio"), ("OTEL_TRACES_SAMPLER_ARG", " 1 ")];
    assert_eq!(Run::with(&all).ticks(), TICKS);
}

#[test]
fn the_exporter_is_found_in_a_list_in_any_case_and_others_are_named() {
    for (exporters, ticks, warns) in [
        ("OTLP", TICKS, false),
        ("otlp,console", TICKS, true),
        ("console, otlp", TICKS, true),
        ("console", 0, true),
        ("None", 0, false),
    ] {
        let run = Run::with(&[ALWAYS, ("OTEL_TRACES_EXPORTER", exporters)]);
        assert_eq!((run.ticks(), run.log.contains("\"console\"")), (ticks, warns), "{exporters}");
    }
}

#[test]
fn the_services_name_is_its_variable_or_else_its_attribute_or_else_ours() {
    for (variable, attributes, name) in [
        ("", "region=eu", "hindbrain"),
        ("", "region=eu,service.name=bots", "bots"),
        ("yard", "service.name=bots", "yard"),
    ] {
        let run = Run::with(&[
            ALWAYS,
            ("OTEL_SERVICE_NAME", variable),
            ("OTEL_RESOURCE_ATTRIBUTES", attributes),
        ]);
        assert!(run.spans[0].0.contains(&format!("{name:?}")), "{name} in {}", run.spans[0].0);
    }
}

#[test]
fn numbers_in_spans_arrive_as_numbers() {
    let mut numbers = std::collections::BTreeSet::new();
    for (_, span) in Run::with(&[ALWAYS]).spans {
        for attribute in span.attributes {
            let name = format!("{}:{}", span.name, attribute.key);
            match attribute.value.unwrap().value.unwrap() {
                Value::IntValue(_) => drop(numbers.insert(name)),
                // A bot with no name goes by its id.
                Value::StringValue(text) if attribute.key != "bot" => {
                    assert!(text.parse::<u64>().is_err(), "{name}")
                }
                _ => {}
            }
        }
    }
    let expected = [
        "bot.decide:target",
        "bot.decide:tick",
        "brain.think:bots",
        "geometry.answer:bots",
        "geometry.look:lines",
        "geometry.look:looks",
        "tick:tick",
    ];
    assert_eq!(Vec::from_iter(numbers), expected);
}
