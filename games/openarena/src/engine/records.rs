//! The records that the game shares with the engine, at OpenArena 0.8.8's offsets.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

pub const MAX_SLOTS: usize = 64;
pub const ENTITY_BYTES: usize = 516;
pub const PLAYER_BYTES: usize = 468;
pub const SERVER_FLAGS_AT: usize = 424;
pub const PLAYER_ORIGIN_AT: usize = 20;
pub const PLAYER_FLAGS_AT: usize = 104;
pub const TELEPORT_FLAG: i32 = 4;
const FIRING_FLAG: i32 = 256;
pub const BOT_FLAG: i32 = 8;
/// From a player's origin down to its feet.
pub const ORIGIN_HEIGHT: f32 = 24.0;
pub const PLAYER_RADIUS: f32 = 15.0;
const STANDING_HEIGHT: f32 = 56.0;
const CROUCHED_HEIGHT: f32 = 40.0;
pub const EYE_HEIGHT: f32 = 50.0;
const CROUCHED_EYE_HEIGHT: f32 = 36.0;
/// Missiles fall at this rate whatever the map's gravity, in units a second squared.
pub const MISSILE_GRAVITY: f32 = 800.0;
const ANGLE_STEPS_PER_DEGREE: f32 = 65536.0 / 360.0;

struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    fn int(&self, at: usize) -> i32 {
        self.0[at..].first_chunk().map_or(0, |&bytes| i32::from_le_bytes(bytes))
    }

    fn ints<const N: usize>(&self, at: usize) -> [i32; N] {
        std::array::from_fn(|index| self.int(at + 4 * index))
    }

    fn vector(&self, at: usize) -> Vec3 {
        self.ints(at).map(|bits| f32::from_bits(bits as u32)).into()
    }

    fn has(&self, at: usize, flag: i32) -> bool {
        self.int(at) & flag != 0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    Item,
    Missile,
    Mover,
    /// It exists only to announce this event.
    Event(i32),
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Entity {
    pub sort: Sort,
    pub in_world: bool,
    pub hidden: bool,
    pub is_bot: bool,
    pub position: Vec3,
    /// Pitch, yaw and roll, in degrees.
    angles: Vec3,
    /// The middle of its box.
    pub middle: Vec3,
    pub size: Vec3,
    pub is_still: bool,
    launch_velocity: Vec3,
    falling_since_ms: Option<i32>,
    /// A mover's model number, or an item's number.
    pub model: u32,
    pub dropped: bool,
    pub weapon: u32,
    pub owner: usize,
    /// The low byte is the event. The rest changes when the same one happens again.
    pub event: i32,
    pub event_parameter: i32,
    pub others: [usize; 2],
}

impl Entity {
    pub fn read(bytes: &[u8; ENTITY_BYTES]) -> Self {
        let fields = Fields(bytes);
        let (min, max) = (fields.vector(464), fields.vector(476));
        Self {
            sort: match fields.int(4) {
                2 => Sort::Item,
                3 => Sort::Missile,
                4 => Sort::Mover,
                number @ 14.. => Sort::Event((number - 13) & 255),
                _ => Sort::Other,
            },
            in_world: fields.int(416) != 0,
            hidden: fields.has(8, 128),
            is_bot: fields.has(SERVER_FLAGS_AT, BOT_FLAG),
            position: fields.vector(488),
            angles: fields.vector(500),
            middle: min.midpoint(max),
            size: max - min,
            is_still: fields.int(12) == 0,
            launch_velocity: fields.vector(36),
            falling_since_ms: (fields.int(12) == 5).then(|| fields.int(16)),
            model: fields.int(160) as u32,
            dropped: fields.int(164) != 0,
            weapon: fields.int(192) as u32,
            owner: fields.int(512) as usize,
            event: fields.int(180),
            event_parameter: fields.int(184),
            others: fields.ints(140).map(|index| index as usize),
        }
    }

    /// Whether a record is of nothing that bots perceive, such as a trigger or a free slot. It reads
    /// little, since most are.
    pub fn is_scenery(bytes: &[u8; ENTITY_BYTES]) -> bool {
        let fields = Fields(bytes);
        !matches!(fields.int(4), 2..=4 | 14..) && fields.int(180) == 0
    }

    pub fn rotation(&self) -> Quat {
        if self.angles == Vec3::ZERO {
            return Quat::IDENTITY;
        }
        let turn = |axis: Vec3, degrees: f32| {
            let (sin, cos) = libm::sincosf(degrees.to_radians() / 2.0);
            Quat::from_vec4((axis * sin).extend(cos))
        };
        turn(Vec3::Z, self.angles.y) * turn(Vec3::Y, self.angles.x) * turn(Vec3::X, self.angles.z)
    }

    pub fn velocity(&self, now_ms: i32) -> Vec3 {
        let falling_s = self.falling_since_ms.map_or(0.0, |since| (now_ms - since) as f32 / 1000.0);
        self.launch_velocity - Vec3::Z * MISSILE_GRAVITY * falling_s
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Player {
    pub alive: bool,
    pub awaits_respawn: bool,
    pub spectating: bool,
    pub is_bot: bool,
    pub team: u32,
    pub origin: Vec3,
    pub velocity: Vec3,
    /// In radians.
    pub yaw: f32,
    /// In radians above the horizon.
    pub elevation: f32,
    angle_offsets: [i32; 2],
    pub crouched: bool,
    pub airborne: bool,
    /// The index of the entity that it stands on.
    pub ground: usize,
    /// Just after a hit or a teleporter, the ground gives no grip.
    pub skidding: bool,
    /// It cannot fire until it has let go of the trigger.
    pub just_spawned: bool,
    /// Haste included.
    pub top_speed: f32,
    pub teleport_toggle: bool,
    pub life: u32,
    pub health: i32,
    pub max_health: i32,
    pub armour: i32,
    /// Rises with each hit on an enemy.
    pub hits: i32,
    pub last_attacker: usize,
    /// Rises whenever the screen shows a hit, which is at most once in 700 ms.
    pub hits_shown: i32,
    /// The pitch and yaw along which the last hit travelled, at 256 to the turn.
    hit_angles: [i32; 2],
    /// It has the power-up, and neither a flag nor a muzzle flash gives it away.
    pub is_invisible: bool,
    pub weapon: u32,
    pub weapon_busy_ms: i32,
    pub lowering_weapon: bool,
    owned_weapons: i32,
    ammo: [i32; 16],
    pub event_count: i32,
    pub event_ring: [i32; 2],
    pub outside_event: i32,
    /// The team whose flag it carries.
    pub flag: Option<u32>,
}

impl Player {
    pub fn read(bytes: &[u8; PLAYER_BYTES], entity: &Entity) -> Self {
        let fields = Fields(bytes);
        let (mode, health, team) = (fields.int(4), fields.int(184), fields.int(260));
        let spectating = team == 3 || fields.has(12, 4096);
        let view = fields.vector(152);
        Self {
            alive: entity.in_world && !spectating && mode == 0 && health > 0,
            awaits_respawn: !spectating && mode == 3,
            spectating,
            is_bot: entity.is_bot,
            team: team as u32,
            origin: fields.vector(PLAYER_ORIGIN_AT),
            velocity: fields.vector(32),
            yaw: view.y.to_radians(),
            elevation: -view.x.to_radians(),
            angle_offsets: fields.ints(56),
            crouched: fields.has(12, 1),
            // A jump pad throws it after the game has looked for the ground.
            airborne: fields.int(68) == 1023 || fields.int(448) != 0,
            ground: fields.int(68) as usize,
            skidding: fields.has(12, 64),
            just_spawned: fields.has(12, 512),
            top_speed: fields.int(52) as f32,
            teleport_toggle: fields.has(PLAYER_FLAGS_AT, TELEPORT_FLAG),
            life: fields.int(264) as u32,
            health,
            max_health: fields.int(212),
            armour: fields.int(200),
            hits: fields.int(252),
            last_attacker: fields.int(272) as usize,
            hits_shown: fields.int(168),
            hit_angles: [fields.int(176) & 255, fields.int(172) & 255],
            is_invisible: fields.int(328) != 0
                && fields.ints(340) == [0, 0]
                && !fields.has(PLAYER_FLAGS_AT, FIRING_FLAG),
            weapon: fields.int(144) as u32,
            weapon_busy_ms: fields.int(44),
            lowering_weapon: fields.int(148) == 2,
            owned_weapons: fields.int(196),
            ammo: fields.ints(376),
            event_count: fields.int(108),
            event_ring: fields.ints(112),
            outside_event: fields.int(128),
            flag: (1..)
                .zip(fields.ints::<2>(340))
                .find(|&(_, held)| held != 0)
                .map(|(team, _)| team),
        }
    }

    pub fn feet(&self) -> Vec3 {
        self.origin - Vec3::Z * ORIGIN_HEIGHT
    }

    pub fn eye(&self) -> Vec3 {
        // The game's own figure is zero on the frame of a spawn.
        self.feet() + Vec3::Z * if self.crouched { CROUCHED_EYE_HEIGHT } else { EYE_HEIGHT }
    }

    pub fn height(&self) -> f32 {
        if self.crouched { CROUCHED_HEIGHT } else { STANDING_HEIGHT }
    }

    pub fn middle(&self) -> Vec3 {
        self.feet() + Vec3::Z * self.height() / 2.0
    }

    pub fn facing(&self) -> Vec3 {
        let (rise, run) = libm::sincosf(self.elevation);
        let (sin, cos) = libm::sincosf(self.yaw);
        Vec3::new(run * cos, run * sin, rise)
    }

    /// Where the screen says that the last hit came from. `None` for the map's own harm.
    pub fn hit_direction(&self) -> Option<Vec3> {
        let [pitch, yaw] = self.hit_angles.map(|steps| libm::sincosf(steps as f32 * TAU / 256.0));
        (self.hit_angles != [255, 255])
            .then(|| -Vec3::new(pitch.1 * yaw.1, pitch.1 * yaw.0, -pitch.0))
    }

    /// Each weapon that it has, with its shots unless those are unlimited.
    pub fn weapons(&self) -> impl Iterator<Item = (u32, Option<u32>)> {
        (0..)
            .zip(self.ammo)
            .filter(|(weapon, _)| self.owned_weapons >> weapon & 1 != 0)
            .map(|(weapon, ammo)| (weapon, ammo.try_into().ok()))
    }

    /// The angles of an input that makes it look this way. Spawns and teleporters offset them.
    pub fn input_angles(&self, yaw: f32, elevation: f32) -> [i32; 2] {
        let field = |angle: f32, offset: i32| {
            ((angle.to_degrees() * ANGLE_STEPS_PER_DEGREE).round() as i32).wrapping_sub(offset)
                & 0xFFFF
        };
        [field(-elevation, self.angle_offsets[0]), field(yaw, self.angle_offsets[1])]
    }
}

/// What a player's keyboard and mouse say for one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Input {
    pub time_ms: i32,
    pub angles: [i32; 2],
    pub fire: bool,
    pub weapon: u8,
    /// Forward, right and up.
    pub keys: [i8; 3],
}

impl Input {
    pub fn to_words(self) -> [i32; 6] {
        let ([pitch, yaw], [forward, right, up]) = (self.angles, self.keys.map(i8::cast_unsigned));
        let tail = i32::from_le_bytes([self.weapon, forward, right, up]);
        [self.time_ms, pitch, yaw, 0, self.fire.into(), tail]
    }
}
