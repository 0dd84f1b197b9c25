//! Choosing an ability that is worth using, and seeing the use through.

use glam::Vec3;
use hindbrain_model::{
    Ability, AbilityId, AbilityTarget, AbilityUse, Answers, Attempt, Capsule, Command, CommandId,
    CommandResult, Conditions, Decision, Deed, Directive, EntityId, Faculty, Handle, Questions,
    Relation, Time, Trace,
};
use serde::{Deserialize, Serialize};

use crate::{
    memory::{Memory, Track},
    request::{Answer, Request},
    situation::Situation,
};

/// It walks until its target is this far within range, since both may move during the wind-up.
const WELL_WITHIN: f32 = 0.8;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Abilities {
    under_way: Option<UnderWay>,
    /// What it would use, if it were nearer or had a line.
    pending: Option<Choice>,
    question: Option<Handle<Trace>>,
    /// The last choice that geometry found a line to.
    in_line: Option<(AbilityId, Option<EntityId>)>,
    report: Option<(CommandId, CommandResult)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Choice {
    id: AbilityId,
    target: Option<EntityId>,
    /// The target's, or a point on the ground.
    shape: Capsule,
    command: Option<CommandId>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct UnderWay {
    choice: Choice,
    began: Time,
    /// Made at the end of the wind-up.
    request: Option<Request>,
    is_announced: bool,
}

impl Abilities {
    /// Where it would have to go to use the ability that it has chosen, and whether on command.
    pub fn errand(&self) -> Option<(Vec3, bool)> {
        self.pending.map(|choice| (choice.shape.feet, choice.command.is_some()))
    }

    pub fn is_rooted(&self, situation: &Situation) -> bool {
        self.under_way.is_some_and(|it| ability(situation, &it.choice).is_some_and(|it| it.roots))
    }

    /// What it must face.
    pub fn focus(&self, situation: &Situation) -> Option<Vec3> {
        let choice = self.under_way.filter(|_| self.is_rooted(situation))?.choice;
        (choice.target != Some(situation.me.id)).then(|| choice.shape.centre())
    }

    /// `is_free` is false while the body is in the middle of something that cannot stop.
    pub fn update(&mut self, situation: &Situation, memory: &Memory, is_free: bool) {
        let was_walking = self.pending.take().is_some();
        self.report = None;
        if self.under_way.is_none() {
            self.choose(situation, memory, is_free, was_walking);
        }
        self.under_way = self.under_way.take().and_then(|it| self.carry_on(situation, it));
    }

    fn choose(&mut self, situation: &Situation, memory: &Memory, is_free: bool, was_walking: bool) {
        let brief = &situation.percept.brief;
        let commanded = brief.command(Faculty::Abilities).map(|command| {
            let choice = obey(situation, memory, command);
            choice.map_err(|result| self.report = Some((command.id, result))).ok()
        });
        let ready = brief.ready.iter().filter(|_| commanded.is_none());
        let worthwhile = ready.filter_map(|&id| choose_target(situation, memory, id, false));
        for choice in commanded.flatten().into_iter().chain(worthwhile) {
            let Some(ability) = ability(situation, &choice) else { continue };
            let is_own = choice.target == Some(situation.me.id);
            let range = ability.range * if was_walking { WELL_WITHIN } else { 1.0 };
            let is_in_sight = memory.track(choice.target.unwrap_or(situation.me.id));
            let has_line = !ability.needs_line
                || is_in_sight.is_some_and(Track::is_visible)
                || self.in_line == Some((choice.id, choice.target));
            if !is_own && (gap(situation, &choice.shape) > range || !has_line) {
                self.pending.get_or_insert(choice);
            } else if is_free || !ability.roots {
                let began = situation.now;
                self.under_way =
                    Some(UnderWay { choice, began, request: None, is_announced: false });
                self.pending = None;
                return;
            }
        }
    }

    fn carry_on(&mut self, situation: &Situation, mut it: UnderWay) -> Option<UnderWay> {
        let (percept, choice) = (situation.percept, &mut it.choice);
        let ability = ability(situation, choice)?;
        let seen = choice.target.and_then(|id| percept.contact(id)).map(|it| it.shape);
        let own = (choice.target == Some(percept.me.id)).then(|| situation.shape());
        choice.shape = own.or(seen).unwrap_or(choice.shape);
        let mut end = |result| {
            self.report = choice.command.map(|command| (command, result));
            None
        };
        let Some(request) = it.request else {
            let order = percept.brief.command(Faculty::Abilities).map(|command| command.id);
            if !percept.brief.ready.contains(&choice.id) || order != choice.command {
                return None;
            }
            if choice.target.is_some_and(|id| percept.gone.contains(&id))
                || ability.target == AbilityTarget::Ally
                    && choice.target.is_some()
                    && own.or(seen).is_none()
            {
                return end(CommandResult::NoTarget);
            }
            let is_due = situation.since(it.began) >= ability.wind_up_s;
            it.request = is_due.then(|| Request::new(situation, Deed::Game(choice.id)));
            return Some(it);
        };
        match request.answer(situation) {
            Answer::Refused => end(CommandResult::Refused),
            Answer::Accepted | Answer::Silence
                if situation.since(request.made_at) >= ability.duration_s =>
            {
                end(CommandResult::Succeeded)
            }
            _ => Some(it),
        }
    }

    pub fn ask(&mut self, situation: &Situation, questions: &mut Questions) {
        let to = self.pending.map(|it| it.shape.centre() + Vec3::Y * 0.2);
        self.question =
            to.map(|to| questions.ask(Trace { from: situation.eye(), to, radius: 0.0 }));
    }

    pub fn act(&mut self, answers: &Answers, decision: &mut Decision) {
        let is_clear = self.question.and_then(|it| answers.get(it)) >= Some(&1.0);
        self.in_line = self.pending.filter(|_| is_clear).map(|it| (it.id, it.target));
        decision.report.commands.extend(self.report);
        let Some(UnderWay { choice, request, is_announced, .. }) = &mut self.under_way else {
            return;
        };
        let Choice { id, target, shape, .. } = *choice;
        decision.intent.ability =
            Some(AbilityUse { id, winding_up: request.is_none(), target, place: shape.feet });
        // An order's own action has its tick, and this one takes the next.
        if request.is_some() && !*is_announced && decision.intent.game_action.is_none() {
            *is_announced = true;
            decision.intent.game_action =
                Some(Attempt { action: id, target, place: Some(shape.feet) });
        }
    }
}

fn ability<'a>(situation: &Situation<'a>, choice: &Choice) -> Option<&'a Ability> {
    situation.briefing.rules.abilities.get(&choice.id)
}

/// From the bot's surface to another's.
fn gap(situation: &Situation, shape: &Capsule) -> f32 {
    let me = situation.shape();
    (shape.distance_to(me.spine_near(shape.centre())) - me.radius).max(0.0)
}

fn spot(feet: Vec3) -> Capsule {
    Capsule { feet, radius: 0.0, height: 0.0 }
}

fn obey(
    situation: &Situation,
    memory: &Memory,
    command: &Command,
) -> Result<Choice, CommandResult> {
    let id = match command.directive {
        Directive::UseAbility(id) if situation.percept.brief.ready.contains(&id) => id,
        _ => return Err(CommandResult::NotReady),
    };
    let named = command.place.map(|place| {
        let own = (command.entity == Some(situation.me.id)).then(|| situation.shape());
        let seen = command.entity.and_then(|id| situation.percept.contact(id));
        let shape = own.or(seen.map(|it| it.shape)).unwrap_or(spot(place));
        Choice { id, target: command.entity, shape, command: None }
    });
    let choice = named.or_else(|| choose_target(situation, memory, id, true));
    choice.map(|it| Choice { command: Some(command.id), ..it }).ok_or(CommandResult::NoTarget)
}

/// Whom the ability is best used on, if it is worth using or the bot `must`.
fn choose_target(
    situation: &Situation,
    memory: &Memory,
    id: AbilityId,
    must: bool,
) -> Option<Choice> {
    let ability = situation.rules.abilities.get(&id)?;
    let (me, when) = (situation.me, &ability.when);
    let is_under = |limit: Option<f32>, share: f32| limit.is_none_or(|limit| share < limit);
    let health = me.health / situation.body.full_health;
    let suits_bot = is_under(when.health_below, health)
        && (when.phases.is_empty() || when.phases.contains(&me.phase))
        && (!when.under_fire || memory.is_under_fire(situation));
    (must || suits_bot).then_some(())?;

    let is_fair_game = |track: &&Track| {
        (must || memory.may_fire(situation))
            && track.is_reacted_to(situation)
            && if ability.needs_line { track.is_visible() } else { !track.is_lost(situation) }
    };
    let enemies_round = |shape: &Capsule| {
        let enemies =
            memory.tracks().filter(|it| !it.is_lost(situation) && it.is_reacted_to(situation));
        enemies.filter(|it| it.shape.distance_to(shape.centre()) <= ability.area).count() as u32
    };
    let allies = || situation.bodies().filter(|body| body.relation == Relation::Ally);
    let is_at_distance =
        |shape: &Capsule| (when.min_distance..=when.max_distance).contains(&gap(situation, shape));
    let suits = |shape: &Capsule, health: f32| {
        let Conditions { allies_at_least, allies_at_most, .. } = *when;
        let round = allies().filter(|ally| ally.shape.distance_to(shape.centre()) <= ability.area);
        must || is_under(when.target_health_below, health)
            && enemies_round(shape) >= when.enemies_at_least
            && (allies_at_least..=allies_at_most).contains(&(round.count() as u32))
    };
    let suits_enemy = |track: &&Track| {
        (must || is_at_distance(&track.shape))
            && suits(&track.shape, track.health_left() / track.full_health.max(1.0))
    };
    let (target, shape) = match ability.target {
        AbilityTarget::Itself => {
            let is_fighting =
                memory.target().filter(is_fair_game).is_some_and(|it| is_at_distance(&it.shape));
            let minds_distance = when.min_distance > 0.0 || when.max_distance < f32::MAX;
            let is_due = must || is_fighting || when.health_below.is_some() && !minds_distance;
            (is_due && suits(&situation.shape(), health))
                .then(|| (Some(me.id), situation.shape()))?
        }
        AbilityTarget::Enemy => memory
            .target()
            .filter(is_fair_game)
            .filter(suits_enemy)
            .map(|it| (Some(it.id), it.shape))?,
        AbilityTarget::Place => {
            let places = memory.tracks().filter(is_fair_game).filter(suits_enemy);
            (None, spot(places.max_by_key(|it| enemies_round(&it.shape))?.shape.feet))
        }
        AbilityTarget::Ally => {
            let casualties = &situation.percept.brief.casualties;
            let patients = allies().filter_map(|ally| {
                let hurt = casualties.iter().find(|it| it.id == ally.id);
                let health = hurt.map_or(1.0, |it| it.health);
                let is_due = hurt.is_some_and(|it| it.is_down) == when.target_down
                    && (must || is_at_distance(&ally.shape))
                    && suits(&ally.shape, health);
                is_due.then_some((health, gap(situation, &ally.shape), ally))
            });
            let (.., ally) =
                patients.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
            (Some(ally.id), ally.shape)
        }
    };
    Some(Choice { id, target, shape, command: None })
}
