//! Fair, repeatable and disposable.

use std::num::NonZero;

use hindbrain_brain::Local;
use hindbrain_host::{Host, Server};
use hindbrain_library::Library;
use hindbrain_mind::{Briefing, Mind, StockMind};
use hindbrain_model::{Answers, Decision, Questions};
use hindbrain_scenario::Overrides;
use hindbrain_sdk::{Match, pb};
use hindbrain_sim::Minds;
use hindbrain_world::World;

use crate::support::{
    LOCAL, deathmatch, face_off, json, lines_of, play, service, smallest_game, status,
};

#[test]
fn moving_an_enemy_that_nobody_has_perceived_leaves_every_intent_identical() {
    let intents = |lurker: &str| {
        let scenario = format!(
            r#"seconds = 15
            level.boxes = [
              {{ min = [-20, -1, -20], max = [20, 0, 30] }},
              {{ min = [-20, 0, 20], max = [20, 5, 20.5] }},
              {{ min = [-3, 0, 4], max = [3, 3, 4.5] }},
            ]
            actor = [
              {{ name = "lurker", team = "b", {lurker} }},
              {{ name = "one", team = "a", profile = "veteran", at = [0, 0, -5], order = "roam", weapons = ["cannon"] }},
              {{ name = "two", team = "a", profile = "regular", at = [4, 0, -5], order = {{ follow = "one" }} }},
              {{ name = "foe", team = "b", at = [5, 0, 12], health = 300, script = [{{ t = 1, shoot_at = "one" }}, {{ t = 2, walk_to = [-1, 0, 8] }}] }},
            ]"#
        );
        let outcome = play(&scenario, &Overrides::default());
        lines_of(&outcome, "one")
            .chain(lines_of(&outcome, "two"))
            .map(|line| serde_json::to_string(line).unwrap())
            .collect::<Vec<_>>()
    };
    let usual = intents("at = [0, 0, 25]");
    assert!(usual.iter().any(|line| line.contains(r#""trigger":true"#)));
    assert_eq!(
        usual,
        intents(
            "at = [-15, 0, 21], script = [{ t = 1, walk_to = [15, 0, 21], quiet = true }, { t = 9, leave = true }]"
        )
    );
    assert_ne!(usual, intents("at = [0, 0, 1]"), "an enemy in plain sight should matter");
}

#[test]
fn an_unperceived_enemy_that_is_after_the_same_target_changes_no_turn_or_side() {
    let intents = |rival_at: &str| {
        let scenario = format!(
            r#"seconds = 8
            level.boxes = [{{ min = [-30, -1, -30], max = [30, 0, 30] }}]
            level.glass = [{{ min = [-30, 0, 3], max = [30, 5, 3.2] }}]
            actor = [
              {{ name = "prey", team = "c", at = [0, 0, 0], health = 1e6, max_attackers = 1 }},
              {{ name = "one", team = "a", profile = "regular", weapons = ["claws"], at = [0, 0, -5], tuning = {{ sight_range_m = 6 }} }},
              {{ name = "rival", team = "b", profile = "regular", weapons = ["claws"], order = "hold", at = {rival_at}, look_at = [0, 1, 0] }},
            ]"#
        );
        let outcome = play(&scenario, &Overrides::default());
        let lines = lines_of(&outcome, "one").map(|line| serde_json::to_string(line).unwrap());
        lines.collect::<Vec<_>>()
    };
    let usual = intents("[-4, 0, 10]");
    assert!(usual.iter().any(|line| line.contains(r#""trigger":true"#)));
    assert_eq!(usual, intents("[9, 0, 28]"));
}

#[test]
fn a_seed_gives_one_digest_embedded_in_one_process_or_in_three_and_another_seed_gives_another() {
    let digest =
        |more: &[&str]| json(&[&["demo", "--seconds", "20"], more].concat())["digest"].clone();
    let first = digest(&[]);
    assert_eq!(first, digest(&[]));
    assert_eq!(first, digest(&["--split"]));
    assert_eq!(first, digest(&["--embedded"]));
    // A service takes so many bots in several slices, and an embedded match takes them whole.
    let crowd = |way: &[&str]| {
        json(&[&["demo", "--bots", "150", "--seconds", "3"], way].concat())["digest"].clone()
    };
    assert_eq!(crowd(&[]), crowd(&["--embedded"]));
    assert_ne!(first, digest(&["--seed", "2"]));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let digest = |threads| {
        let server =
            Host::default().with_threads(NonZero::new(threads).unwrap()).serve(LOCAL).unwrap();
        deathmatch(&server.address().to_string(), |_| {}).digest
    };
    assert_eq!(digest(1), digest(5));
}

/// Passes through its saved form after every tick.
#[derive(Default)]
struct Reborn(StockMind);

impl Mind for Reborn {
    fn decide(&mut self, briefing: &Briefing, questions: &mut Questions) {
        self.0.decide(briefing, questions);
    }

    fn act(&mut self, briefing: &Briefing, answers: &Answers, decision: &mut Decision) {
        self.0.act(briefing, answers, decision);
        let saved = std::mem::take(&mut self.0).save().unwrap();
        self.0.restore(&saved, briefing.moment.time);
    }

    fn respawn(&mut self) {
        self.0.respawn();
    }

    fn save(&self) -> Option<Vec<u8>> {
        self.0.save()
    }

    fn restore(&mut self, saved: &[u8], last: f64) {
        self.0.restore(saved, last);
    }
}

#[test]
fn a_mind_that_is_saved_and_restored_gives_the_same_intents() {
    let (library, mut minds) = (Library::default(), <Minds>::default());
    minds.add("", || Box::new(Reborn::default()));
    let world = World::new(library.clone(), Local { geometry: library, minds });
    let server = Server::start(
        hindbrain_ops::Listener::new(LOCAL, NonZero::<usize>::MIN),
        hindbrain_world::SERVICE_NAME,
        move |workers| world.routes(workers),
    )
    .unwrap();
    assert_eq!(
        deathmatch(&server.address().to_string(), |_| {}).digest,
        deathmatch(&service(), |_| {}).digest
    );
}

#[test]
fn without_geometry_a_bot_keeps_its_target_and_holds_its_fire() {
    let geometry = Host::default().serve_geometry(LOCAL).unwrap();
    let brain = Host::default().serve_brain(LOCAL, &geometry.address().to_string()).unwrap();
    let world = Host::default()
        .serve_world(LOCAL, &brain.address().to_string(), &geometry.address().to_string())
        .unwrap();
    let mut game = Match::open_blocking(&world.address().to_string(), smallest_game()).unwrap();
    assert!(game.step_blocking(face_off(1)).unwrap().intents[0].fire.unwrap().trigger);

    drop(geometry);
    for number in 2..40 {
        let intents = game.step_blocking(face_off(number)).unwrap();
        let (fire, status) = (intents.intents[0].fire.unwrap(), status(&intents));
        assert_eq!((fire.target, fire.trigger), (Some(2), false));
        assert_eq!(
            (status.state(), status.withheld_shot()),
            (pb::State::Engage, pb::Reason::NoGeometry)
        );
    }
}
