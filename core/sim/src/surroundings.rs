//! Completing each tick's overlay: how the movers are moving, and which pieces count as ground.

use std::sync::Arc;

use glam::Vec3;
use hindbrain_model::{KeyedRandom, MoverState, Overlay, Piece, Pieces, Rules, Tick, Time};
use serde::{Deserialize, Serialize};

/// How long after a piece comes or goes the ground follows, in ticks of the declared rate.
const BAKING_S: f32 = 0.25;
/// A mover that has gone faster than this has been put somewhere else.
const TOP_SPEED: f32 = 100.0;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Surroundings {
    movers: Vec<MoverState>,
    time: Time,
    /// Stands for the pieces. A match that resumes declares them again, and they are ground at once.
    digest: Option<u64>,
    #[serde(skip)]
    pieces: Arc<Pieces>,
    /// Until those that are baking become the ground. `None` before the first tick.
    #[serde(skip)]
    ticks_left: Option<u32>,
    /// The last overlay as it came and as it left, so that an unchanged one keeps its address.
    #[serde(skip)]
    last: Option<[Arc<Overlay>; 2]>,
}

fn digest_of(pieces: &[Piece]) -> u64 {
    let keys = pieces.iter().flat_map(|it| [it.id.into(), it.digest as u64, it.leaving.into()]);
    keys.fold(KeyedRandom::default(), KeyedRandom::with).bits()
}

impl Surroundings {
    pub fn declare(&mut self, declared: &[Piece]) {
        let digest = Some(digest_of(declared));
        let pieces = Arc::make_mut(&mut self.pieces);
        pieces.present = declared.to_vec();
        if self.ticks_left.is_none() && digest == self.digest {
            // It is back where it was, and whatever is declared next takes its usual time.
            pieces.baking = declared.to_vec();
            pieces.ground = declared.to_vec();
            self.ticks_left = Some(0);
        }
        if self.ticks_left.is_some() {
            self.digest = digest;
        }
    }

    pub fn resume(&mut self, declared: &[Piece]) {
        self.movers.retain(|it| it.velocity.length() < TOP_SPEED && it.spin.length() < TOP_SPEED);
        self.declare(declared);
    }

    pub fn is_settled(&self) -> bool {
        self.ticks_left == Some(0)
    }

    pub fn complete(&mut self, rules: &Rules, tick: &mut Tick) {
        self.advance_ground(rules);
        let elapsed =
            (tick.moment.time - std::mem::replace(&mut self.time, tick.moment.time)) as f32;
        let before = self.movers.len();
        for now in &tick.overlay.movers {
            self.movers.push(follow(&self.movers[..before], now, elapsed));
        }
        self.movers.drain(..before);
        let is_same = |[given, completed]: &[Arc<Overlay>; 2]| {
            Arc::ptr_eq(given, &tick.overlay)
                && Arc::ptr_eq(&completed.pieces, &self.pieces)
                && completed.movers == self.movers
        };
        let last = self.last.take().filter(is_same).unwrap_or_else(|| {
            let mut completed = Overlay::clone(&tick.overlay);
            completed.movers.clone_from(&self.movers);
            completed.pieces = Arc::clone(&self.pieces);
            completed.hash_closures();
            [Arc::clone(&tick.overlay), Arc::new(completed)]
        });
        tick.overlay = Arc::clone(&self.last.insert(last)[1]);
    }

    /// Changes that come while others are baking wait, and are then baked together.
    fn advance_ground(&mut self, rules: &Rules) {
        let mut ticks_left = self.ticks_left.unwrap_or(0).saturating_sub(1);
        if ticks_left == 0 {
            if self.ticks_left != Some(0) {
                let pieces = Arc::make_mut(&mut self.pieces);
                if self.ticks_left.is_none() {
                    pieces.baking = pieces.present.clone();
                    self.digest = Some(digest_of(&pieces.present));
                }
                pieces.ground = pieces.baking.clone();
            }
            if self.pieces.baking != self.pieces.present {
                let pieces = Arc::make_mut(&mut self.pieces);
                pieces.baking = pieces.present.clone();
                ticks_left = (BAKING_S * rules.tick_hz).ceil() as u32;
            }
        }
        self.ticks_left = Some(ticks_left);
    }
}

fn follow(earlier: &[MoverState], now: &MoverState, elapsed: f32) -> MoverState {
    let index = earlier.binary_search_by_key(&now.id, |mover| mover.id);
    let Ok(before) = index.map(|index| &earlier[index]) else { return *now };
    if elapsed <= 0.0 {
        return MoverState { pose: now.pose, ..*before };
    }
    if now.pose == before.pose {
        return MoverState { still_s: before.still_s + elapsed, ..*now };
    }
    let velocity = (now.pose.position - before.pose.position) / elapsed;
    let turn = now.pose.rotation * before.pose.rotation.conjugate();
    // A tick's turn is small, so its angle is twice its quaternion's sine.
    let spin = match now.pose.rotation == before.pose.rotation {
        true => Vec3::ZERO,
        false => turn.xyz() * (2.0_f32.copysign(turn.w) / elapsed),
    };
    let is_sane = velocity.length() < TOP_SPEED && spin.length() < TOP_SPEED;
    if is_sane { MoverState { velocity, spin, ..*now } } else { *now }
}
