//! Having one bot try some links, each from a standing start.

use glam::Vec3;
use hindbrain_sdk::pb;

use super::report::{Link, Plan, Trial};
use crate::{
    adapter::session::Session,
    engine::{
        Engine,
        records::{ORIGIN_HEIGHT, Player},
    },
};

const SLOT: usize = 0;
/// For lifts to come back, and the bot to get its breath.
const REST_MS: i32 = 6000;
/// How near the link's end the bot must come to rest, in units.
const NEAR: f32 = 32.0;

#[derive(Default)]
pub struct Trials {
    has_joined: bool,
    next: usize,
    /// When the last trial, or the rest after it, began.
    since_ms: i32,
    attempt: Option<Attempt>,
    done: Vec<Trial>,
}

#[derive(Default)]
struct Attempt {
    starts: u32,
    was_crossing: bool,
}

enum Verdict {
    Completed,
    Failed,
    /// The bot had a better way.
    Untried,
}

impl Trials {
    /// Gives them all once the last is over.
    pub fn advance(
        &mut self,
        engine: Engine,
        plan: &Plan,
        session: &mut Session,
    ) -> Option<Vec<Trial>> {
        let Some(link) = plan.links.get(self.next) else {
            return Some(std::mem::take(&mut self.done));
        };
        if !std::mem::replace(&mut self.has_joined, true) {
            engine.queue_command(&format!("hb_add Hind1 {} red", plan.profile));
        }
        let (me, elapsed_ms) = (*session.world.player(SLOT)?, session.world.now_ms - self.since_ms);
        let task = match &mut self.attempt {
            None if !me.alive || elapsed_ms < REST_MS => return None,
            None => {
                engine.place_player(SLOT, start_of(engine, link).into());
                self.attempt = Some(Attempt::default());
                pb::order::Task::GoTo(pb::GoTo { point: Some(link.to.into()) })
            }
            Some(attempt) => {
                let taken = session.intent(SLOT).and_then(|intent| intent.r#move.as_ref()?.link);
                let completed = match attempt.judge(link, &me, taken, elapsed_ms)? {
                    Verdict::Completed => Some(true),
                    Verdict::Failed => Some(false),
                    Verdict::Untried => None,
                };
                let trial =
                    |completed| Trial { link: link.clone(), ended: me.feet().into(), completed };
                self.done.extend(completed.map(trial));
                self.attempt = None;
                self.next += 1;
                pb::order::Task::Hold(pb::Hold {})
            }
        };
        self.since_ms = session.world.now_ms;
        let revision = self.since_ms as u32;
        session.order(pb::Order {
            bot: SLOT as u64,
            revision,
            task: Some(task),
            // Or else it would go off for items.
            engagement: pb::Engagement::HoldFire.into(),
            ..Default::default()
        });
        None
    }
}

/// The mesh is for a round body, and the game's is square, so it may need a little more room.
fn start_of(engine: Engine, link: &Link) -> Vec3 {
    let origin = Vec3::from(link.from) + Vec3::Z * (ORIGIN_HEIGHT + 2.0);
    let aside = [0.0, -4.0, 4.0, -8.0, 8.0];
    let mut places = aside.into_iter().flat_map(|x| aside.map(|y| origin + Vec3::new(x, y, 0.0)));
    places.find(|&place| engine.has_room(place)).unwrap_or(origin)
}

impl Attempt {
    /// The bot must arrive alive, at the first attempt, and by no other link.
    fn judge(
        &mut self,
        link: &Link,
        me: &Player,
        taken: Option<pb::LinkTaken>,
        elapsed_ms: i32,
    ) -> Option<Verdict> {
        let is_another = |taken: pb::LinkTaken| {
            taken.to.is_none_or(|to| Vec3::from_array(to.into()).distance(link.to.into()) > 1.0)
        };
        // The first answers are to ticks from before the bot was moved.
        if elapsed_ms <= 50 {
            return None;
        }
        if self.starts == 0 && taken.is_some_and(is_another) {
            return Some(Verdict::Untried);
        }
        self.starts += u32::from(taken.is_some() && !self.was_crossing);
        self.was_crossing = taken.is_some();
        let is_near = |place: [f32; 3]| {
            let offset = me.feet() - Vec3::from(place);
            offset.truncate().length() < NEAR && offset.z.abs() < NEAR
        };
        let is_late = elapsed_ms as f32 > 1000.0 * (2.0 * link.seconds + 4.0);
        if !me.alive || self.starts > 1 {
            Some(Verdict::Failed)
        } else if is_near(link.to) && taken.is_none() {
            Some(if self.starts == 1 { Verdict::Completed } else { Verdict::Untried })
        } else if is_late {
            // With no attempt it either went round on foot, or could not even start.
            Some(if self.starts == 1 || is_near(link.from) {
                Verdict::Failed
            } else {
                Verdict::Untried
            })
        } else {
            None
        }
    }
}
