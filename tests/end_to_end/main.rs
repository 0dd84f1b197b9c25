//! The product as its users meet it: through gRPC and the command line.
#![allow(clippy::unwrap_used, clippy::disallowed_methods, reason = "tests")]

mod actions;
mod bad_input;
mod bakes;
mod behaviour;
mod checkpoints;
mod command_line;
mod contradictions;
mod crowds;
mod custom_minds;
mod directing;
mod embedded;
mod explaining;
mod fairness;
mod fleet;
mod ground;
mod inspecting;
mod integration_checks;
mod layers;
mod layouts;
mod logging;
mod look_alikes;
mod maths;
mod modes;
mod moving_world;
mod neighbours;
mod observability;
mod otlp;
mod overwriting;
mod promises;
mod protocol;
mod recaps;
mod recordings;
mod reference;
mod resuming;
mod security;
mod settings;
mod simulation;
mod single_file;
mod stored;
mod support;
mod tactics;
mod tuning;
mod unperceived;
mod walkable;

/// The stock actions' source is compiled here too, where `crate::toolkit` is only what users get.
#[allow(dead_code, unused_imports, reason = "it is enough that it compiles")]
#[path = "../../core/mind/src/actions/mod.rs"]
mod stock_actions_from_outside;
use hindbrain_host::actions as toolkit;
