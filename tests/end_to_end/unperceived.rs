//! Whole fights, played again with every enemy that a team does not perceive put somewhere else.
//!
//! `HINDBRAIN_LEVELS` names more level files to fight in, as `PATH` does, each as `FILE` or
//! `FILE#MAP`. `HINDBRAIN_SEEDS` says how many fights to play on each.

use std::{collections::BTreeSet, env, path::Path};

use glam::Vec3;
use hindbrain_model::{Capsule, KeyedRandom, Outline, Part, Sort, Viewer};
use hindbrain_proto::recording::v1::record::Event;
use hindbrain_recording::{Reader, Replay, ReplayOptions};
use hindbrain_sdk::pb;
use hindbrain_sim::TickContext;
use hindbrain_spatial::Scene;
use tempfile::TempDir;

use crate::support::json;

const TEAM: u32 = 0;
/// Wider than half of any built-in profile's field of view.
const OUT_OF_VIEW_COS: f32 = 0.5;
/// A shooter that has given itself away is tracked, whichever way a bot faces, for less than this.
const TRACKED_S: f64 = 2.5;

#[derive(Default)]
struct Tally {
    enemy_ticks: usize,
    moved: usize,
    /// Of those, to a place with a clear line that nobody was looking at.
    behind_backs: usize,
}

/// The entities that any of the team perceives in a tick, or that it may have heard or felt.
fn perceived(context: &TickContext) -> BTreeSet<u64> {
    let (tick, mut ids) = (&context.tick, BTreeSet::new());
    for percept in context.batch.percepts.iter().filter(|it| it.me.team == TEAM) {
        ids.extend(percept.contacts.iter().map(|contact| contact.id));
        let audible = tick
            .sounds
            .iter()
            .filter(|sound| percept.me.shape.distance_to(sound.position) <= sound.kind.range);
        ids.extend(audible.filter_map(|sound| sound.cause));
        let felt = tick.damage.iter().filter(|hit| hit.victim == percept.me.id);
        ids.extend(felt.filter(|hit| hit.direction.is_none()).filter_map(|hit| hit.attacker));
    }
    ids
}

/// `None` if the team would see a body there, and otherwise whether any has a clear line to it.
fn hides(scene: &Scene, context: &TickContext, body: Capsule) -> Option<bool> {
    let mut has_line = false;
    for me in context.tick.bots.iter().filter(|me| me.team == TEAM) {
        let viewer = Viewer { eye: me.eye, axis: me.view.direction() };
        let outline = Outline::new(&viewer, &body);
        for offset in Part::ALL.map(|part| outline.to(part)) {
            if scene.sight().is_clear(me.eye, me.eye + 0.98 * offset) {
                (offset.normalize().dot(viewer.axis) < OUT_OF_VIEW_COS).then_some(())?;
                has_line = true;
            }
        }
    }
    Some(has_line)
}

fn play_again(recording: &Path, seed: u64, tally: &mut Tally) {
    let [mut real, mut shuffled] = [(); 2].map(|()| Replay::new(ReplayOptions::default()));
    let (mut scene, mut trodden, mut shots) = (None, Vec::new(), 0);
    let mut tracked_until = std::collections::BTreeMap::new();
    for mut record in Reader::open(recording).unwrap().map(Result::unwrap) {
        if scene.is_none()
            && let Ok(level) = real.level()
        {
            scene = Some(Scene::new(&hindbrain_wire::read_level(level).unwrap()));
        }
        let Some(step) = real.feed(&record).unwrap() else {
            shuffled.feed(&record).unwrap();
            continue;
        };
        let (game, scene) = (step.game(), scene.as_ref().unwrap());
        let (context, known) = (game.context(), perceived(game.context()));
        let now = context.tick.moment.time;
        let Some(Event::Answered(answered)) = &mut record.event else { unreachable!() };
        for entity in &mut answered.ticks[0].entities {
            let real = context.tick.entities[context.tick.index_of(entity.id).unwrap()];
            if real.sort != Sort::Body || real.team == TEAM {
                continue;
            }
            // Places are drawn in the game's own terms and in metres alike.
            trodden.push((entity.position, real.shape.feet));
            tally.enemy_ticks += 1;
            if known.contains(&entity.id) {
                tracked_until.insert(entity.id, now + TRACKED_S);
                continue;
            }
            let is_tracked = tracked_until.get(&entity.id).is_some_and(|&until| now < until);
            let mut random = KeyedRandom::new(seed).with(entity.id).with(now.to_bits());
            let place = (0..20).find_map(|_| {
                let (position, feet) = trodden[random.roll().bits() as usize % trodden.len()];
                let has_line = hides(scene, context, Capsule { feet, ..real.shape })?;
                let is_elsewhere = feet.distance(real.shape.feet) > 1.0;
                (is_elsewhere && !(has_line && is_tracked)).then_some((position, has_line))
            });
            if let Some((position, has_line)) = place {
                let speed = Vec3::from_array([(); 3].map(|()| random.roll().between(-5.0, 5.0)));
                let (velocity, yaw) =
                    (Some(speed.to_array().into()), random.roll().between(-3.0, 3.0));
                *entity = pb::Entity { position, velocity, yaw, ..entity.clone() };
                tally.moved += 1;
                tally.behind_backs += usize::from(has_line);
            }
        }
        let again = shuffled.feed(&record).unwrap().unwrap();
        let decisions = context.batch.decisions.iter().zip(&again.game().context().batch.decisions);
        for (me, (real, again)) in context.tick.bots.iter().zip(decisions) {
            if me.team == TEAM {
                assert_eq!(real.intent, again.intent, "bot {} at {now} s, seed {seed}", me.id);
                shots += usize::from(real.intent.trigger);
            }
        }
    }
    assert!(shots > 0, "there was no fight");
}

#[test]
fn moving_the_enemies_that_a_team_does_not_perceive_leaves_its_intents_identical() {
    let more = env::var("HINDBRAIN_LEVELS").unwrap_or_default();
    let seeds = env::var("HINDBRAIN_SEEDS").map_or(2, |count| count.parse().unwrap());
    for level in [""].into_iter().chain(more.split_terminator(':')) {
        let mut tally = Tally::default();
        for seed in 1..=seeds {
            let folder = TempDir::new().unwrap();
            let (path, seed_text) = (folder.path().join("fight.hbrec"), seed.to_string());
            let mut arguments =
                vec!["demo", "--embedded", "--profile", "expert", "--seconds", "60"];
            arguments.extend(["--seed", &seed_text, "--record", path.to_str().unwrap()]);
            for (flag, value) in ["--level", "--map"].into_iter().zip(level.split_terminator('#')) {
                arguments.extend([flag, value]);
            }
            json(&arguments);
            play_again(&path, seed, &mut tally);
        }
        let Tally { enemy_ticks, moved, behind_backs } = tally;
        let name = if level.is_empty() { "the built-in level" } else { level };
        println!("{name}: moved {moved} of {enemy_ticks} enemies, {behind_backs} to behind a back");
        assert!(moved > enemy_ticks / 10 && behind_backs > 0);
    }
}
