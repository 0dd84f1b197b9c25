//! What a match may not exceed. `docs/limits.md` lists these for users.

pub const MESSAGE_BYTES: usize = 4 << 20;
/// A message between services, which holds what every bot perceives.
pub const HOP_BYTES: usize = 128 << 20;
pub const ENTITIES: usize = 4096;
pub const BOTS: usize = 1024;
/// Sounds, hits and reveals in a tick, each.
pub const EVENTS: usize = 1024;
/// Kinds, weapons, sounds, relations, profiles, actions and item spots, each.
pub const DECLARED: usize = 1024;
/// Each needs a navmesh.
pub const BODIES: usize = 16;
/// And outcomes.
pub const CARRIED_WEAPONS: usize = 64;
pub const PATROL_POINTS: usize = 256;
/// Of one bot, and the phases of one ability.
pub const ABILITIES: usize = 32;
/// The queries that may be waiting. One message may have four times as many, or commands.
pub const REQUESTS: usize = 4096;
/// The threats or eyes of one query.
pub const EYES: usize = 64;
pub const NAME_BYTES: usize = 256;
/// Blocked areas in an overlay, and clouds of smoke.
pub const OVERLAY_SHAPES: usize = 256;
/// A mind whose saved form is larger starts afresh when its match moves.
pub const SAVED_MIND_BYTES: usize = 64 << 10;
pub const ROUTE_CORNERS: u32 = 8;
pub const TICK_HZ: f32 = 256.0;
/// How far from the origin anything may be. Beyond it, 32-bit floats are coarser than a centimetre.
pub const COORDINATE_M: f32 = 100_000.0;

pub const LEVEL_CHUNKS: usize = 1024;
pub const LEVEL_BYTES: usize = 256 << 20;
pub const TRIANGLES: usize = 4_000_000;
pub const LEVEL_WIDTH_M: f32 = 4096.0;
pub const LEVEL_HEIGHT_M: f32 = 2000.0;
/// Areas, links, doors, boxes of water and spawn points, each.
pub const LEVEL_MARKERS: usize = 16_384;
pub const MOVERS: usize = 1024;
/// Of one mover.
pub const STOPS: usize = 64;

/// The pieces that a match has at once: their number, their triangles, and the ground under their boxes.
pub const PIECES: usize = 1024;
pub const PIECE_TRIANGLES: usize = 1_000_000;
pub const PIECE_AREA_M2: f32 = 1e6;
pub const PIECE_WIDTH_M: f32 = 1024.0;

/// What one process holds for all its matches together: levels as uploaded, and their triangles.
pub const ALL_LEVEL_BYTES: usize = 2 << 30;
pub const ALL_TRIANGLES: usize = 20_000_000;
