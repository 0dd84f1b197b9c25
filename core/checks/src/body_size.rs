//! Are the bodies a likely size?

use hindbrain_model::{Notice, NoticeKind, OwnBody, Tick};

use crate::evidence::notice;

/// A body may really be tall, or really be fast. Being both too tall and too fast, or both too
/// short and too slow, points to a wrong unit.
const HEIGHT_M: (f32, f32) = (0.6, 4.0);
const SPEED_M_S: (f32, f32) = (2.5, 12.0);

pub(crate) fn examine(tick: &Tick) -> Option<Notice> {
    let is_huge = |me: &OwnBody| me.shape.height > HEIGHT_M.1 && me.top_speed > SPEED_M_S.1;
    let is_tiny = |me: &OwnBody| me.shape.height < HEIGHT_M.0 && me.top_speed < SPEED_M_S.0;
    let first = tick.bots.first()?;
    (tick.bots.iter().all(is_huge) || tick.bots.iter().all(is_tiny)).then(|| {
        let text = format!(
            "bots are {:.2} m tall and run at {:.1} m/s; unless that is so, correct metres_per_unit, since sight, hearing and every default are in metres",
            first.shape.height, first.top_speed
        );
        notice(NoticeKind::WrongScale, text)
    })
}
