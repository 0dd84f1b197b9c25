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
    pub stance: pb::Stance,
    /// Whether it is aiming down the sights.
    pub sights: bool,
    /// True once for each reload.
    pub reload: bool,
    /// True once for each press of the use key.
    pub use_press: bool,
    /// Whether the use key is down.
    pub using: bool,
    /// Given once for each time that the bot asks.
    pub game_action: Option<ActionRequest>,
    /// With one that is an ability, where its target's feet are.
    pub game_action_place: Option<[f32; 3]>,
}

/// A bot's wish to perform one of the game's own actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActionRequest {
    /// The id of a [`pb::GameAction`].
    pub action: u32,
    /// The entity that it is for.
    pub target: Option<u64>,
}

/// The actions that have been handed out in one life.
#[derive(Debug, Default)]
struct Done {
    life: u32,
    actions: pb::Actions,
    game_actions: BTreeMap<u32, u32>,
}

/// Holds the newest intents, lets them expire, and turns their counters into events.
#[derive(Debug, Default)]
pub struct Controls {
    newest: pb::Intents,
    done: BTreeMap<u64, Done>,
    /// For each body that has been handed back, the first tick that says so.
    released: BTreeMap<u64, u64>,
}

impl Controls {
    /// Replaces the intents in force.
    pub fn accept(&mut self, mut intents: pb::Intents) {
        self.released.retain(|_, &mut from_tick| intents.tick < from_tick);
        intents.intents.retain(|intent| !self.released.contains_key(&intent.bot));
        self.done.retain(|&bot, _| find(&intents, bot).is_some());
        self.newest = intents;
    }

    /// Hands a body back to its player at once: its intent is dropped, as are any still on their
    /// way. `from_tick` is the first tick that has it piloted, or that follows its bot's removal.
    pub fn release(&mut self, bot: u64, from_tick: u64) {
        self.newest.intents.retain(|intent| intent.bot != bot);
        self.done.remove(&bot);
        self.released.insert(bot, from_tick);
    }

    /// Whether the newest intents say that a bot is asleep.
    pub fn is_dormant(&self, bot: u64) -> bool {
        self.newest.dormant.binary_search(&bot).is_ok()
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
        let done = self.done.entry(bot).or_default();
        if done.life != life {
            *done = Done { life, ..Done::default() };
        }
        let Done { actions: done, game_actions, .. } = done;
        game_actions
            .retain(|&action, _| intent.game_actions.iter().any(|asked| asked.action == action));
        if now_s > self.newest.expires_s {
            *done = wanted;
            game_actions
                .extend(intent.game_actions.iter().map(|asked| (asked.action, asked.count)));
            return None;
        }

        let velocity = intent.r#move.as_ref().map_or([0.0; 3], |movement| {
            <[f32; 3]>::from(movement.direction.unwrap_or_default())
                .map(|part| part * movement.speed)
        });
        let (look, fire) = (intent.look.unwrap_or_default(), intent.fire.unwrap_or_default());
        let asked = (intent.game_actions.iter())
            .find(|asked| take_one(game_actions.entry(asked.action).or_default(), asked.count));
        Some(Control {
            velocity,
            yaw: look.yaw,
            elevation: look.elevation,
            trigger: fire.trigger,
            weapon: fire.weapon,
            press: take_one(&mut done.presses, wanted.presses),
            jump: take_one(&mut done.jumps, wanted.jumps),
            stance: intent.r#move.as_ref().map_or(pb::Stance::Unspecified, pb::Move::stance),
            sights: fire.sights,
            reload: take_one(&mut done.reloads, wanted.reloads),
            use_press: take_one(&mut done.uses, wanted.uses),
            using: intent.using,
            game_action: asked.map(|it| ActionRequest { action: it.action, target: it.target }),
            game_action_place: asked.and_then(|it| it.place).map(Into::into),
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
            actions: Some(pb::Actions { presses, ..Default::default() }),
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
    fn a_handback_lets_go_of_the_trigger_at_once_even_with_intents_on_their_way() {
        let mut controls = Controls::default();
        controls.accept(firing(0, 0));
        controls.release(7, 5);
        assert_eq!(controls.take(7, 0, 0.0), None);
        controls.accept(pb::Intents { tick: 4, ..firing(0, 0) });
        assert_eq!(controls.take(7, 0, 0.0), None);
        controls.accept(pb::Intents { tick: 9, ..firing(0, 0) });
        assert!(controls.take(7, 0, 0.0).unwrap().trigger);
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
