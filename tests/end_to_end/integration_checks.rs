//! A small game with one mistake at a time, and what the service tells it.

use glam::{Quat, Vec3};
use hindbrain_sdk::{Controls, LevelData, Match, Setup, pb};
use pb::NoticeKind;

use crate::support::{bot, entity, floor, service};

const TICK_S: f32 = 0.05;
const EYE: Vec3 = Vec3::new(0.0, 1.62, 0.0);
const BOLT_SPEED: f32 = 20.0;
const BLOCK_X: f32 = -2.0;

/// By default, all is done rightly.
struct Game {
    moves: fn(Vec3) -> Vec3,
    turns: fn(f32) -> f32,
    /// Added to the position that it reports.
    offset: Vec3,
    /// Of every length, against the declared metre.
    scale: f32,
    muzzle_right: f32,
    bolt_speed: f32,
    has_enemy: bool,
    floor_half_width: f32,
    /// What its clock counts in a second.
    clock: f64,
    tilts: fn(f32) -> f32,
    is_armed: bool,
    /// The height of a block across the way to the first patrol point, which the body cannot pass.
    block: Option<f32>,
    /// The same place holds a door that never opens, and that the level does not have.
    has_door: bool,
}

impl Default for Game {
    fn default() -> Self {
        Self {
            moves: |velocity| velocity,
            turns: |yaw| yaw,
            offset: Vec3::ZERO,
            scale: 1.0,
            muzzle_right: 0.0,
            bolt_speed: BOLT_SPEED,
            has_enemy: false,
            floor_half_width: 40.0,
            clock: 1.0,
            tilts: |elevation| elevation,
            is_armed: true,
            block: None,
            has_door: false,
        }
    }
}

impl Game {
    fn setup(&self) -> Setup {
        let body = pb::Body {
            radius: Some(0.4 * self.scale),
            height: Some(1.8 * self.scale),
            run_speed: Some(6.0 * self.scale),
            ..Default::default()
        };
        let kinds = [
            pb::entity_kind::Nature::Body(body),
            pb::entity_kind::Nature::Projectile(pb::Projectile::default()),
        ];
        let points = [[-8.0, 0.0, 0.0], [0.0, 0.0, -12.0], [9.0, 0.0, 3.0], [-2.0, 0.0, 9.0]];
        let patrol = pb::Patrol { points: points.map(Into::into).into() };
        let mut level = floor(self.floor_half_width * self.scale);
        if let Some(height) = self.block {
            let outline = [[BLOCK_X, 0.0], [BLOCK_X, height], [-40.0, height]];
            let vertices =
                outline.into_iter().flat_map(|[x, y]| [x, y, -40.0, x, y, 40.0]).collect();
            let indices = vec![0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4];
            level.meshes.push(pb::Mesh { vertices, indices, ..Default::default() });
        }
        let mut setup = Setup::new(LevelData::new(level));
        setup.settings.lockstep = true;
        setup.declarations = pb::Declarations {
            kinds: (0..)
                .zip(kinds)
                .map(|(id, nature)| pb::EntityKind {
                    id,
                    nature: Some(nature),
                    ..Default::default()
                })
                .collect(),
            weapons: vec![pb::Weapon { projectile_speed: BOLT_SPEED, ..Default::default() }],
            bots: vec![pb::Bot { profile: "veteran".into(), ..bot(1) }],
            orders: vec![pb::Order {
                bot: 1,
                task: (!self.has_enemy).then_some(pb::order::Task::Patrol(patrol)),
                ..Default::default()
            }],
            ..Default::default()
        };
        setup
    }

    /// Every notice of half a minute's play.
    fn notices(&self) -> Vec<pb::Notice> {
        let mut game = Match::open_blocking(&service(), self.setup()).unwrap();
        let (mut controls, mut notices) = (Controls::default(), Vec::new());
        let (mut feet, mut yaw, mut bolts) = (Vec3::ZERO, 0.0, Vec::<(u64, Vec3, Vec3)>::new());
        let mut elevation = 0.0;
        for number in 1..600 {
            let time_s = number as f64 * f64::from(TICK_S) * self.clock;
            let weapons = vec![Default::default(); self.is_armed.into()];
            let own = pb::OwnState { weapons, ..Default::default() };
            let mut entities = vec![pb::Entity {
                yaw,
                elevation,
                own: Some(own),
                ..entity(1, (feet + self.offset).into())
            }];
            entities.extend(self.has_enemy.then(|| entity(2, [3.0, 0.0, -12.0])));
            entities.extend(bolts.iter().map(|&(id, at, _)| pb::Entity {
                kind: 1,
                team: 1,
                ..entity(id, at.into())
            }));
            let tick = pb::Tick { number, time_s, entities, ..Default::default() };
            let mut intents = game.step_blocking(tick).unwrap();
            notices.append(&mut intents.notices);
            controls.accept(intents);

            let control = controls.take(1, 0, time_s).unwrap();
            feet += (self.moves)(control.velocity.into()) * TICK_S;
            if self.block.is_some() || self.has_door {
                feet.x = feet.x.max(BLOCK_X + 0.4);
            }
            yaw = (self.turns)(control.yaw);
            elevation = (self.tilts)(control.elevation);
            if control.trigger && number % 4 == 0 {
                let view = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(control.elevation);
                let muzzle = feet + EYE + view * Vec3::X * self.muzzle_right;
                bolts.push((100 + number, muzzle, view * Vec3::NEG_Z * self.bolt_speed));
            }
            bolts.retain_mut(|(id, at, velocity)| {
                *at += *velocity * TICK_S;
                100 + number - *id < 10
            });
        }
        notices
    }

    #[track_caller]
    fn is_told_once(&self, kind: NoticeKind, words: &str) {
        let notices = self.notices();
        let told: Vec<_> = notices.iter().filter(|notice| notice.kind() == kind).collect();
        assert!(matches!(told[..], [notice] if notice.text.contains(words)), "{notices:#?}");
    }
}

#[test]
fn a_game_that_does_all_rightly_is_told_nothing() {
    assert_eq!(Game::default().notices(), []);
    assert_eq!(Game { has_enemy: true, ..Game::default() }.notices(), []);
}

#[test]
fn bodies_that_are_not_on_the_ground_are_reported() {
    let reported_at = |offset| Game { offset, ..Game::default() };
    reported_at(Vec3::Y * 0.9).is_told_once(NoticeKind::OffMesh, "0.9 m above the floor");
    reported_at(Vec3::X * 500.0).is_told_once(NoticeKind::OffMesh, "no walkable ground");
}

#[test]
fn muddled_axes_are_named() {
    let moving = |moves| Game { moves, ..Game::default() };
    moving(|way| way.with_x(-way.x)).is_told_once(NoticeKind::WrongAxes, "mirrored");
    moving(|way| Vec3::new(way.z, 0.0, way.x)).is_told_once(NoticeKind::WrongAxes, "swapped");
    Game { turns: f32::to_degrees, ..Game::default() }
        .is_told_once(NoticeKind::WrongAxes, "radians");
}

#[test]
fn a_mirrored_bot_is_reported_before_it_has_run_off_a_small_floor() {
    Game { moves: |way| way.with_x(-way.x), floor_half_width: 20.0, ..Game::default() }
        .is_told_once(NoticeKind::WrongAxes, "mirrored");
}

#[test]
fn a_clock_in_milliseconds_is_reported() {
    Game { clock: 1000.0, ..Game::default() }.is_told_once(NoticeKind::WrongClock, "50.00 s apart");
}

#[test]
fn axes_that_imply_another_unit_are_queried_until_one_is_given() {
    let is_queried = |metres_per_unit| {
        let mut setup = Game::default().setup();
        setup.settings.space = Some(pb::Space { axes: pb::Axes::Unreal.into(), metres_per_unit });
        let ground = pb::LevelChunk { space: Some(pb::Space::default()), ..floor(20.0) };
        setup.level = LevelData::new(ground);
        setup.declarations.orders.clear();
        let game = Match::open_blocking(&service(), setup).unwrap();
        game.service().unwrap().notices.iter().any(|notice| notice.kind() == NoticeKind::WrongScale)
    };
    assert!(is_queried(None) && !is_queried(Some(1.0)));
}

#[test]
fn a_wrong_scale_is_reported() {
    let slow = Game { moves: |velocity| velocity / 10.0, ..Game::default() };
    slow.is_told_once(NoticeKind::WrongScale, "0.10 times the speed");
    Game { scale: 3.28, ..Game::default() }.is_told_once(NoticeKind::WrongScale, "5.90 m tall");
}

#[test]
fn intents_that_are_not_applied_are_reported() {
    let rooted = Game { moves: |_| Vec3::ZERO, ..Game::default() };
    rooted.is_told_once(NoticeKind::IntentsIgnored, "ask to move");
    let stiff = Game { turns: |_| 0.0, ..Game::default() };
    stiff.is_told_once(NoticeKind::IntentsIgnored, "ask to turn");
}

#[test]
fn shots_that_differ_from_what_was_declared_are_reported() {
    let shooting = || Game { has_enemy: true, ..Game::default() };
    Game { muzzle_right: 0.5, ..shooting() }.is_told_once(NoticeKind::WrongMuzzle, "0.50 m right");
    Game { bolt_speed: 35.0, ..shooting() }
        .is_told_once(NoticeKind::WrongProjectileSpeed, "fly at 35.0 m/s");
}

#[test]
fn a_view_that_is_backwards_or_never_tilts_is_reported() {
    Game { turns: |yaw| yaw + std::f32::consts::PI, ..Game::default() }
        .is_told_once(NoticeKind::WrongAxes, "face backwards");
    Game { tilts: |_| 0.0, has_enemy: true, ..Game::default() }
        .is_told_once(NoticeKind::FixedElevation, "stays at 0");
}

#[test]
fn weapons_that_nobody_carries_are_reported() {
    Game { is_armed: false, ..Game::default() }
        .is_told_once(NoticeKind::NoWeapons, "OwnState.weapons");
}

#[test]
fn a_step_that_is_not_climbed_is_reported() {
    Game { block: Some(0.4), ..Game::default() }
        .is_told_once(NoticeKind::WrongStepHeight, "step of 0.40 m");
}

#[test]
fn a_shut_door_and_a_shot_at_rest_are_no_mistakes() {
    assert_eq!(Game { has_door: true, ..Game::default() }.notices(), []);
    assert_eq!(Game { has_enemy: true, bolt_speed: 0.0, ..Game::default() }.notices(), []);
}
