//! Turning the newest intents into what each bot does this frame.

use std::collections::BTreeMap;

use crate::pb;

/// What one bot does this frame, on the game's axes and in its units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Control {
    /// The velocity that it wants.
    pub velocity: [f32; 3],
    pub yaw: f32,
    pub elevation: f32,
    /// Whether the trigger is down.
    pub trigger: bool,
    /// The weapon that it wants in hand.
    pub weapon: Option<u32>,
    /// True once for each pull of a press-per-shot trigger.
    pub press: bool,
    /// True once for each jump.
    pub jump: bool,
}

/// Holds the newest intents, lets them expire, and turns their counters into events.
#[derive(Debug, Default)]
pub struct Controls {
    newest: pb::Intents,
    /// For each bot, its life and the actions already handed out in it.
    done: BTreeMap<u64, (u32, pb::Actions)>,
}

impl Controls {
    /// Replaces the intents in force.
    pub fn accept(&mut self, intents: pb::Intents) {
        self.done.retain(|&bot, _| find(&intents, bot).is_some());
        self.newest = intents;
    }

    /// The intent in force for a bot, with its status and route.
    pub fn intent(&self, bot: u64) -> Option<&pb::Intent> {
        find(&self.newest, bot)
    }

    /// What a bot should do at game time `now_s`. Call it once a frame for each living bot.
    ///
    /// `None` means that there is no intent for this life or that it has expired: leave the view
    /// as it is, stop the body and let go of the trigger.
    pub fn take(&mut self, bot: u64, life: u32, now_s: f64) -> Option<Control> {
        let intent = find(&self.newest, bot).filter(|intent| intent.life == life)?;
        let wanted = intent.actions.unwrap_or_default();
        let (done_in_life, done) = self.done.entry(bot).or_default();
        if *done_in_life != life {
            (*done_in_life, *done) = (life, pb::Actions::default());
        }
        if now_s > self.newest.expires_s {
            *done = wanted;
            return None;
        }

        let velocity = intent.r#move.as_ref().map_or([0.0; 3], |movement| {
            <[f32; 3]>::from(movement.direction.unwrap_or_default())
                .map(|part| part * movement.speed)
        });
        let (look, fire) = (intent.look.unwrap_or_default(), intent.fire.unwrap_or_default());
        Some(Control {
            velocity,
            yaw: look.yaw,
            elevation: look.elevation,
            trigger: fire.trigger,
            weapon: fire.weapon,
            press: take_one(&mut done.presses, wanted.presses),
            jump: take_one(&mut done.jumps, wanted.jumps),
        })
    }
}

fn find(intents: &pb::Intents, bot: u64) -> Option<&pb::Intent> {
    let index = intents.intents.binary_search_by_key(&bot, |intent| intent.bot).ok()?;
    intents.intents.get(index)
}

fn take_one(done: &mut u32, wanted: u32) -> bool {
    // A counter that has gone down has started again from 0.
    if wanted < *done {
        *done = 0;
    }
    let due = wanted > *done;
    *done += u32::from(due);
    due
}

#[cfg(test)]
mod tests {
    use super::*;

    fn firing(life: u32, presses: u32) -> pb::Intents {
        let intent = pb::Intent {
            bot: 7,
            life,
            fire: Some(pb::Fire { trigger: true, ..Default::default() }),
            actions: Some(pb::Actions { presses, jumps: 0 }),
            ..Default::default()
        };
        pb::Intents { expires_s: 1.0, intents: vec![intent], ..Default::default() }
    }

    fn presses(controls: &mut Controls, life: u32) -> usize {
        (0..5).filter(|_| controls.take(7, life, 0.0).unwrap().press).count()
    }

    #[test]
    fn a_skipped_intent_loses_no_press_and_a_repeated_one_doubles_none() {
        let mut controls = Controls::default();
        controls.accept(firing(0, 2));
        assert_eq!(presses(&mut controls, 0), 2);
        controls.accept(firing(0, 2));
        assert_eq!(presses(&mut controls, 0), 0);
        controls.accept(firing(1, 1));
        assert_eq!(presses(&mut controls, 1), 1);
    }

    #[test]
    fn an_intent_is_not_applied_late_or_to_another_life() {
        let mut controls = Controls::default();
        controls.accept(firing(0, 0));
        assert!(controls.take(7, 0, 1.0).unwrap().trigger);
        assert_eq!(controls.take(7, 0, 1.01), None);
        assert_eq!(controls.take(7, 1, 0.0), None);
    }
}
