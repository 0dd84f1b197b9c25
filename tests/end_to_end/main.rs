//! The product as its users meet it: through gRPC and the command line.
#![allow(clippy::unwrap_used, clippy::disallowed_methods, reason = "tests")]

mod bad_input;
mod behaviour;
mod command_line;
mod custom_minds;
mod embedded;
mod fleet;
mod ground;
mod integration_checks;
mod logging;
mod look_alikes;
mod maths;
mod modes;
mod neighbours;
mod observability;
mod otlp;
mod overwriting;
mod promises;
mod protocol;
mod recordings;
mod reference;
mod security;
mod settings;
mod simulation;
mod stored;
mod support;
