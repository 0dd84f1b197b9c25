//! The rules and the score of a deathmatch.

use prost::Message;

use super::*;

fn open(level: &Level, seed: u64, bots: usize) -> Deathmatch {
    let rules = Rules { bots, spawns: level.spawns.clone(), ..Default::default() };
    Deathmatch::new(Stage::new(level).unwrap(), Settings { seed, ..Default::default() }, rules)
        .unwrap()
}

/// Every bot runs at the nearest enemy and fires.
fn brawl(game: &mut Deathmatch) -> Vec<Kill> {
    let tick = game.tick();
    let living = game.arena().actors().iter().filter(|actor| actor.is_alive());
    let intents = living.clone().zip(&tick.entities).filter_map(|(me, entity)| {
        let distance = |other: &Actor| other.feet().distance(me.feet());
        let enemies = living.clone().filter(|other| other.spec().team != me.spec().team);
        let enemy = enemies.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let View { yaw, elevation } = me.aim_at(enemy.middle());
        let way = (enemy.feet() - me.feet()).with_y(0.0).normalize_or_zero();
        Some(pb::Intent {
            look: Some(pb::Look { yaw, elevation, point: None }),
            fire: Some(pb::Fire { trigger: true, ..Default::default() }),
            actions: Some(pb::Actions { presses: tick.number as u32, ..Default::default() }),
            ..moving(me.id(), entity.life, way.to_array().into(), 6.0)
        })
    });
    let intents = answer(&tick, intents.collect());
    game.accept(intents);
    game.advance()
}

fn brawl_for_a_minute(seed: u64) -> (Report, Vec<Kill>) {
    let mut game = open(&built_in_level(), seed, 16);
    let mut feed = Vec::new();
    for _ in 0..1200 {
        feed.extend(brawl(&mut game));
        assert!(game.tick().encoded_len() < 3000);
    }
    (game.report(), feed)
}

#[test]
fn the_seed_decides_the_whole_match() {
    assert_eq!(brawl_for_a_minute(1), brawl_for_a_minute(1));
    assert_ne!(brawl_for_a_minute(1).0.digest, brawl_for_a_minute(2).0.digest);
}

#[test]
fn the_report_agrees_with_the_kill_feed_and_the_dead_come_back() {
    let (report, feed) = brawl_for_a_minute(1);
    assert!(report.kills > 16 && report.hits > report.kills && report.shots > report.hits);
    assert_eq!(feed.iter().filter(|kill| kill.accident).count() as u64, report.accidents);
    assert_eq!(feed.len() as u64, report.kills + report.accidents);
    assert_eq!(report.scores.iter().map(|score| score.deaths).sum::<u64>(), feed.len() as u64);
}

#[test]
fn many_bots_share_one_hanging_spawn_point_without_overlapping() {
    let game = open(&Level { spawns: vec![vec3(0.0, 2.0, 0.0)], ..yard(&[]) }, 1, 16);
    let bots = game.arena().actors();
    assert_eq!(bots.len(), 16);
    for (index, bot) in bots.iter().enumerate() {
        assert!(!bot.is_airborne());
        assert!(bots[..index].iter().all(|other| other.feet().distance(bot.feet()) >= 0.8));
    }
}

#[test]
fn a_bot_that_pushes_at_a_wall_is_stuck_after_three_seconds() {
    let level = yard(&[bounds([0.5, 0.0, -5.0], [1.0, 3.0, 5.0])]);
    let mut game = open(&Level { spawns: vec![Vec3::ZERO], ..level }, 1, 1);
    for _ in 0..200 {
        game.accept(answer(&game.tick(), vec![moving(1, 0, [1.0, 0.0, 0.0].into(), 6.0)]));
        game.advance();
    }
    let report = game.report();
    assert!((report.stuck_fraction - 0.7).abs() < 0.01, "{report:?}");
    assert!((report.metres_per_bot_minute - 0.6).abs() < 0.01, "{report:?}");
    assert_near(report.stuck_places[0].at, vec3(0.1, 0.0, 0.0), 0.01);
}

#[test]
fn a_match_can_be_played_on_another_thread() {
    let game = open(&built_in_level(), 1, 16);
    assert_eq!(std::thread::spawn(move || game.tick().entities.len()).join().unwrap(), 16);
}
