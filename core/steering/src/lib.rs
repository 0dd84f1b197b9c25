//! Steering that more than one layer needs: the baker and the bots cross links with the same code,
//! and the bots, the metrics and the games tell that a body is stuck with the same code.

mod crossing;
mod stuck;

pub use crossing::{Crossing, Motion, Steer};
pub use stuck::{Headway, StuckDetector};
