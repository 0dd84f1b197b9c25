//! What a bot is given, seen through the percepts that a game can ask for.

use hindbrain_sdk::{Match, Setup, pb};

use crate::support::{entity, service, smallest_game};

/// Bot 1 stands at the origin and faces -Z. Entity 2 is its enemy.
struct Duel {
    game: Match,
    ticks: u64,
    look: pb::Look,
}

impl Duel {
    fn new(profile: &str, adjust: impl FnOnce(&mut Setup)) -> Self {
        let mut setup = smallest_game();
        setup.settings.percepts = true;
        setup.declarations.bots[0].profile = profile.into();
        let task = Some(pb::order::Task::Hold(pb::Hold::default()));
        setup.declarations.orders.push(pb::Order { bot: 1, task, ..Default::default() });
        adjust(&mut setup);
        let game = Match::open_blocking(&service(), setup).unwrap();
        Self { game, ticks: 0, look: pb::Look::default() }
    }

    fn step(&mut self, enemy: pb::Entity, tick: pb::Tick) -> (pb::Percept, pb::Intent) {
        self.ticks += 1;
        let pb::Look { yaw, elevation, .. } = self.look;
        let entities = vec![pb::Entity { yaw, elevation, ..entity(1, [0.0; 3]) }, enemy];
        let time_s = self.ticks as f64 * 0.05;
        let tick = pb::Tick { number: self.ticks, time_s, entities, ..tick };
        let mut answer = self.game.step_blocking(tick).unwrap();
        self.look = answer.intents[0].look.unwrap();
        (answer.percepts.remove(0), answer.intents.remove(0))
    }

    fn perceives(&mut self, enemy: pb::Entity, tick: pb::Tick) -> bool {
        !self.step(enemy, tick).0.contacts.is_empty()
    }

    fn ticks_until_it_fires(&mut self, enemy: &pb::Entity) -> usize {
        let mut fires = || self.step(enemy.clone(), pb::Tick::default()).1.fire.unwrap().trigger;
        (0..100).position(|_| fires()).unwrap()
    }
}

fn ahead(metres: f32) -> pb::Entity {
    pb::Entity { velocity: Some(pb::Vec3::default()), ..entity(2, [0.0, 0.0, -metres]) }
}

fn quiet() -> pb::Tick {
    pb::Tick::default()
}

fn shot_from(enemy: &pb::Entity, heard_by: &[u64]) -> pb::Tick {
    let (position, cause, heard_by) = (enemy.position, Some(2), heard_by.to_vec());
    pb::Tick {
        sounds: vec![pb::Sound { position, cause, heard_by, ..Default::default() }],
        ..quiet()
    }
}

fn foggy(depth: f32) -> pb::Tick {
    let bounds =
        pb::Aabb { min: Some([-9.0, 0.0, -12.0].into()), max: Some([9.0, 5.0, -4.0].into()) };
    let fog = vec![pb::Fog { bounds: Some(bounds), depth }];
    pb::Tick { overlay: Some(pb::Overlay { fog, ..Default::default() }), ..quiet() }
}

#[test]
fn a_target_is_kept_to_the_tracking_reach_and_no_further() {
    let mut duel = Duel::new("regular", |_| {});
    let seen = [40.0, 70.0, 95.0, 105.0].map(|metres| duel.perceives(ahead(metres), quiet()));
    assert_eq!(seen, [true, true, true, false]);
}

#[test]
fn a_target_that_teleports_or_respawns_beyond_sight_range_is_lost() {
    for (life, teleports, metres) in [(0, 1, 300.0), (0, 1, 70.0), (1, 0, 70.0)] {
        let mut duel = Duel::new("regular", |_| {});
        assert!(duel.perceives(ahead(40.0), shot_from(&ahead(40.0), &[])));
        let moved = pb::Entity { life, teleports, ..ahead(metres) };
        assert!((0..20).all(|_| !duel.perceives(moved.clone(), quiet())), "{metres} m");
    }
}

#[test]
fn a_reveal_just_before_an_enemy_shows_is_no_head_start() {
    let ticks = |is_revealed: bool| {
        let mut duel = Duel::new("veteran", |_| {});
        let reveals =
            Vec::from_iter(is_revealed.then_some(pb::Reveal { entity: 2, ..Default::default() }));
        duel.step(ahead(20.0), pb::Tick { reveals, ..foggy(1.0) });
        (0..4).for_each(|_| drop(duel.step(ahead(20.0), foggy(1.0))));
        duel.ticks_until_it_fires(&ahead(20.0))
    };
    assert!(ticks(true) >= 6 && ticks(false) >= 6, "a veteran takes 0.3 s");
}

#[test]
fn a_shooter_that_is_heard_behind_is_not_fired_at_until_it_has_been_in_view_a_moment() {
    let (mut duel, behind) = (Duel::new("expert", |_| {}), ahead(-15.0));
    duel.step(behind.clone(), shot_from(&behind, &[]));
    let mut in_view = 0;
    while let (percept, intent) = duel.step(behind.clone(), quiet())
        && !intent.fire.unwrap().trigger
    {
        in_view += usize::from(percept.contacts[0].kind() == pb::ContactKind::Sight);
    }
    assert!(in_view >= 4, "{in_view} ticks");
}

#[test]
fn fog_hides_what_is_deeper_in_it_than_its_depth() {
    let sees = |metres, depth| Duel::new("regular", |_| {}).perceives(ahead(metres), foggy(depth));
    assert_eq!(
        [sees(8.0, 5.0), sees(11.0, 5.0), sees(20.0, 7.0), sees(20.0, 9.0)],
        [true, false, false, true]
    );
}

#[test]
fn an_invisible_shooter_is_placed_by_its_shots_and_not_between_them() {
    let mut duel = Duel::new("regular", |_| {});
    let ghost = pb::Entity { visibility: Some(0.0), ..ahead(8.0) };
    assert_eq!(duel.step(ghost.clone(), shot_from(&ghost, &[])).0.sounds[0].source, Some(2));
    assert!(!duel.perceives(ghost, quiet()));
}

#[test]
fn a_sound_reaches_only_those_that_the_game_names() {
    let heard = |by: &[u64]| {
        Duel::new("regular", |_| {}).step(ahead(-8.0), shot_from(&ahead(-8.0), by)).0.sounds.len()
    };
    assert_eq!([heard(&[]), heard(&[7, 1]), heard(&[7])], [1, 1, 0]);
}

#[test]
fn a_hit_gives_the_direction_that_the_game_shows_or_none() {
    let felt = |direction: Option<[f32; 3]>, no_direction| {
        let direction = direction.map(Into::into);
        let hit = pb::Damage {
            victim: 1,
            amount: 5.0,
            attacker: Some(2),
            direction,
            no_direction,
            ..Default::default()
        };
        let tick = pb::Tick { damage: vec![hit], ..quiet() };
        Duel::new("regular", |_| {}).step(ahead(-8.0), tick).0.hits_taken[0].direction
    };
    assert_eq!(felt(Some([1.0, 0.0, 0.0]), false), Some([1.0, 0.0, 0.0].into()));
    assert_eq!(felt(None, true), None);
}

#[test]
fn a_bot_leads_by_the_fire_delay_only_those_that_move_before_its_shot() {
    let lead = |fire_delay_s, move_order| {
        let mut duel = Duel::new("perfect", |setup| setup.settings.fire_delay_s = fire_delay_s);
        let runner =
            pb::Entity { velocity: Some([6.0, 0.0, 0.0].into()), move_order, ..ahead(20.0) };
        duel.step(runner, quiet()).1.look.unwrap().point.unwrap().x
    };
    assert!((lead(0.1, 0) - 0.6).abs() < 0.01, "{}", lead(0.1, 0));
    assert_eq!([lead(0.1, 1), lead(0.0, 0)], [0.0; 2]);
}
