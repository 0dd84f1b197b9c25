//! The arena's rules, tested through its public API with hand-made intents.

mod deathmatch;
mod features;
mod handling;
mod movement;
mod protocol;
mod weapons;

use glam::{Vec3, vec3};
use hindbrain_level::{Bounds, Level, Mesh};
use hindbrain_sdk::pb;

use crate::{shapes::add_box, *};

const RATES: [f32; 4] = [10.0, 20.0, 60.0, 128.0];

fn bounds(min: [f32; 3], max: [f32; 3]) -> Bounds {
    Bounds { min: min.into(), max: max.into() }
}

/// A floor 200 m square with its top at 0, and some boxes.
fn yard(boxes: &[Bounds]) -> Level {
    let mut mesh = Mesh::default();
    add_box(&mut mesh, bounds([-100.0, -1.0, -100.0], [100.0, 0.0, 100.0]));
    boxes.iter().for_each(|&solid| add_box(&mut mesh, solid));
    Level { meshes: vec![mesh], ..Default::default() }
}

fn at(id: ActorId, feet: Vec3) -> ActorSpec {
    ActorSpec { id, team: id as u32, feet, ..Default::default() }
}

fn bot(spec: ActorSpec) -> ActorSpec {
    ActorSpec { bot: Some(BotSpec::default()), ..spec }
}

fn at_rate(tick_hz: f32) -> Settings {
    Settings { tick_hz, ..Default::default() }
}

fn start(level: &Level, settings: Settings, actors: &[ActorSpec]) -> Arena {
    let mut arena = Arena::new(Stage::new(level).unwrap(), settings).unwrap();
    actors.iter().for_each(|spec| arena.add(spec.clone()).unwrap());
    arena
}

/// Actor 1 alone at the origin.
fn alone(level: &Level, tick_hz: f32) -> Arena {
    start(level, at_rate(tick_hz), &[at(1, Vec3::ZERO)])
}

fn going(velocity: Vec3) -> Command {
    Command { velocity: Some(velocity), ..Default::default() }
}

fn east() -> Command {
    going(vec3(6.0, 0.0, 0.0))
}

/// Gives actor 1 the same command for a while.
fn play(arena: &mut Arena, command: Command, seconds: f32) -> Vec<EventKind> {
    let mut events = Vec::new();
    for _ in 0..(seconds / arena.tick_s()).round().max(1.0) as u32 {
        arena.command(1, command);
        events.extend(arena.advance().into_iter().map(|event| event.kind));
    }
    events
}

fn wait(arena: &mut Arena, seconds: f32) -> Vec<EventKind> {
    play(arena, Command::default(), seconds)
}

fn feet(arena: &Arena) -> Vec3 {
    arena.actor(1).unwrap().feet()
}

fn health(arena: &Arena, id: ActorId) -> f32 {
    arena.actor(id).unwrap().health()
}

fn moving(bot: ActorId, life: u32, direction: pb::Vec3, speed: f32) -> pb::Intent {
    let movement = pb::Move { direction: Some(direction), speed, ..Default::default() };
    pb::Intent { bot, life, r#move: Some(movement), ..Default::default() }
}

fn answer(tick: &pb::Tick, intents: Vec<pb::Intent>) -> pb::Intents {
    pb::Intents { tick: tick.number, expires_s: tick.time_s + 1.0, intents, ..Default::default() }
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, within: f32) {
    assert!(found.distance(expected) <= within, "{found} is not within {within} of {expected}");
}
