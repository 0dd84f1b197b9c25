//! One bot's faculties, and the order in which they run in a tick.

use glam::Vec3;
use hindbrain_model::{
    Answers, BotEventKind, Bulletin, CommandId, CommandResult, Decision, Faculty, Footprint,
    Questions, Reason, State, Task, Threat, View, Watermark,
};
use serde::{Deserialize, Serialize};

use crate::{
    Agent, Briefing, Interest, Named, Objection, Situation, Track,
    abilities::Abilities,
    blasts::Blasts,
    footwork::Footwork,
    gaze::{Gaze, HIT_RANK, Look},
    hearing::Hearing,
    locomotion::Locomotion,
    memory::Memory,
    notes::Notes,
    obedience,
    odds::Odds,
    orders::OrderExecutor,
    pacing::Standing,
    proprioception::Proprioception,
    squad::{BULLETIN_S, Squad},
    stance,
    supplies::{Outlook, Supplies},
    vigil::Vigil,
    weapons::{Aim, WeaponHandling},
};

/// Looking only half-way up or down at something keeps its own storey in view.
const HALF_TILT: Vec3 = Vec3::new(1.0, 0.5, 1.0);

/// All of a mind but its choice of what to do, as one value. It has no random state: every number
/// is keyed by the seed, the bot, the purpose and the time. `saved.rs` writes the skipped faculties.
#[derive(Default, Serialize, Deserialize)]
pub struct Faculties {
    #[serde(skip)]
    pub(crate) memory: Memory,
    #[serde(skip)]
    pub(crate) orders: OrderExecutor,
    pub(crate) supplies: Supplies,
    pub(crate) proprioception: Proprioception,
    pub(crate) hearing: Hearing,
    pub(crate) gaze: Gaze,
    pub(crate) locomotion: Locomotion,
    pub(crate) footwork: Footwork,
    pub(crate) weapons: WeaponHandling,
    pub(crate) squad: Squad,
    #[serde(skip)]
    pub(crate) odds: Odds,
    pub(crate) blasts: Blasts,
    pub(crate) vigil: Vigil,
    pub(crate) abilities: Abilities,
    #[serde(skip)]
    pub(crate) notes: Notes,
    pub(crate) wishes: Wishes,
    pub(crate) standing: Standing,
    pub(crate) is_in_lockstep: bool,
    /// Why the bot is doing what it is.
    pub(crate) reason: Named<Reason>,
    /// The actions' queries come first in a tick, and end here.
    pub(crate) asked: Watermark,
    /// Their answers, kept for the next tick, and the number of the tick that asked.
    pub(crate) answered: (u64, Answers),
    /// What the actions have said of commands in this tick. No wish takes it back.
    #[serde(skip)]
    pub(crate) reports: Vec<(CommandId, CommandResult)>,
}

/// What the running action wants in this tick, apart from where to go.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Wishes {
    /// Where to look if there is nothing to aim at. By default, along the route.
    pub look: Option<View>,
    /// It would rather keep its gun on the corner that a nearby enemy would come round.
    pub watches_corner: bool,
    pub crouches: bool,
    pub hold: Option<Hold>,
    pub interest: Interest,
    /// The item spot that it is heading for.
    pub item_spot: Option<u32>,
    pub is_on_task: bool,
    /// A place to fire or throw at.
    pub aim: Option<Aim>,
    /// Its route may cross ground that known enemies can see.
    pub is_bold: bool,
    pub shunned: Option<Threat>,
    /// The place that it tells its squad that it is making for.
    pub claim: Option<Vec3>,
    /// Where it tells its allies that its grenade will burst.
    pub warning: Option<Vec3>,
    /// What it is doing that is worth an event, and where.
    pub activity: Option<(BotEventKind, Vec3)>,
    /// Where its lost target may be. Only while it is watched.
    #[serde(skip)]
    pub belief: Vec<(Vec3, f32)>,
}

/// Why the action keeps the bot from firing.
#[derive(Serialize, Deserialize)]
pub(crate) enum Hold {
    Ducking,
    For(Named<Reason>),
}

impl Faculties {
    /// Takes in the percept, has `choose` make its wishes, and asks geometry what they need.
    pub fn decide(
        &mut self,
        briefing: &Briefing,
        questions: &mut Questions,
        choose: impl FnOnce(&mut Agent),
    ) {
        self.is_in_lockstep = briefing.rules.lockstep;
        self.proprioception.update(briefing);
        let situation = &self.proprioception.situation(briefing);
        if situation.ahead.teleported
            || !situation.me.can_turn
            || !self.proprioception.expected(situation.me.view)
        {
            self.gaze.reset(situation.me.view);
        }
        let has_new_order = self.orders.take_order(situation);
        self.squad.update(situation);
        self.orders.take_stock(situation, &self.squad);
        let leash = self.orders.leash(situation);
        self.memory.update(situation, &self.squad);
        self.blasts.update(situation);
        if situation.profile.chooses_ground || situation.profile.squad_tactics {
            self.odds.update(situation, &self.memory, &self.squad);
        }
        let (heading_for, squad, odds) = (self.wishes.item_spot, &self.squad, &self.odds);
        self.supplies.update(situation, &Outlook { leash, heading_for, squad, odds });
        self.weapons.choose_weapon(situation, &self.memory);
        self.locomotion.take_stock(situation);
        let is_free = !(situation.ahead.airborne || self.locomotion.is_on_link());
        self.abilities.update(situation, &self.memory, is_free);
        self.reports.clear();

        let lead = self.hearing.take_lead();
        let is_due_to_choose = self.is_due_to_choose(situation) || has_new_order || lead.is_some();
        choose(&mut Agent {
            situation,
            faculties: self,
            questions,
            leash,
            lead,
            has_new_order,
            is_due_to_choose,
        });
        self.asked = questions.watermark();
        questions.tactical.wants_candidates =
            situation.percept.brief.is_watched && !questions.tactical.positions.is_empty();
        if let Some(place) = situation.commanded_fire(&self.memory) {
            self.wishes.aim = Some(Aim::At(place));
        }

        let caution = situation.tuning.route_caution * self.odds.fear();
        let is_wary = situation.profile.chooses_ground && !self.wishes.is_bold && caution > 0.0;
        let blasts = self.blasts.known(situation).map(|blast| blast.threat());
        let campers = self.odds.campers(situation, caution).filter(|_| is_wary);
        let first = self.odds.threats(caution).next().filter(|_| is_wary);
        self.locomotion.heed(situation, blasts.chain(self.wishes.shunned).chain(campers), first);
        self.locomotion.coast(situation.momentum);
        self.footwork.dodge(situation, &mut self.locomotion);
        if self.abilities.is_rooted(situation) {
            self.locomotion.root();
        }
        self.hearing.listen(situation, self.wishes.interest, leash, &mut self.gaze, questions);
        self.look(situation);
        self.weapons.check_line(situation, &self.memory, &self.gaze, questions);
        self.locomotion.ask(situation, self.gaze.view(), questions);
        self.orders.ask(situation, questions);
        self.abilities.ask(situation, questions);
        self.vigil.ask(situation, &self.memory, self.orders.status(), questions);
        self.supplies.ask(situation, self.locomotion.links(), questions);
    }

    /// Fills in the decision from geometry's answers. `state` is what the bot says it is doing.
    pub fn act(
        &mut self,
        briefing: &Briefing,
        answers: &Answers,
        state: &Named<State>,
        decision: &mut Decision,
    ) {
        let situation = &self.proprioception.situation(briefing);
        self.answered.0 = situation.moment.number;
        self.answered.1.copy_up_to(answers, self.asked);
        self.supplies.accept(situation, answers);
        self.vigil.accept(situation, answers);
        self.locomotion.act(situation, answers, decision);
        let is_rooted = self.abilities.is_rooted(situation);
        let busy = match self.wishes.hold {
            _ if is_rooted => Some(Objection::Working),
            Some(Hold::Ducking) => Some(Objection::Ducking),
            _ if self.orders.is_working() => Some(Objection::Working),
            Some(Hold::For(_)) => Some(Objection::Held),
            None => None,
        };
        self.weapons.fire(situation, &self.memory, &self.gaze, busy, answers, decision);
        self.memory.note_shot(situation, self.weapons.withheld());
        self.memory.attend(situation, &mut decision.attention);
        decision.attention.item_spot = self.wishes.item_spot;
        decision.attention.warning = self.wishes.warning;
        decision.bulletin = self.bulletin(situation);
        // Others should not be kept waiting for a token that it would not use.
        decision.attention.wants_token &= busy != Some(Objection::Held);

        let intent = &mut decision.intent;
        intent.view = self.gaze.view();
        intent.ignored_sound = self.hearing.conclude(answers);
        intent.state = state.write(State::Custom, &mut intent.state_name);
        intent.reason = self
            .locomotion
            .reason()
            .or_else(|| Some(self.reason.write(Reason::Custom, &mut intent.reason_name)));
        if is_rooted {
            intent.state = State::Ability;
            intent.state_name = "".into();
            intent.reason_name = "".into();
            let is_commanded = situation.percept.brief.command(Faculty::Abilities).is_some();
            intent.reason =
                Some(if is_commanded { Reason::Commanded } else { Reason::AbilityWorthwhile });
        }
        if let (Some(Hold::For(reason)), Some(Objection::Held)) =
            (&self.wishes.hold, self.weapons.withheld())
        {
            intent.withheld_shot =
                Some(reason.write(Reason::CustomHold, &mut intent.withheld_shot_name));
        }
        let is_on_task = self.wishes.is_on_task || !situation.order.lets_bot_leave();
        self.orders.act(situation, answers, is_on_task, intent);
        intent.use_press |= self.locomotion.presses();
        intent.using |= self.locomotion.presses();
        stance::carry(
            situation,
            self.wishes.crouches || self.locomotion.crouches(),
            &self.memory,
            &self.weapons,
            &self.locomotion,
            intent,
        );
        self.abilities.act(answers, decision);
        obedience::conclude(situation, decision);
        self.proprioception.record(situation, decision.intent.velocity, decision.intent.view);
        let report = &mut decision.report;
        report.activity = self.wishes.activity;
        report.commands.append(&mut self.reports);
        let mut blasts = self.blasts.known(situation);
        report.grenade =
            blasts.find(|it| it.at.distance(situation.feet()) < it.radius).map(|it| it.at);
        report.insight =
            situation.percept.brief.is_watched.then(|| self.insight(situation, answers).into());
    }

    fn bulletin(&mut self, situation: &Situation) -> Option<Bulletin> {
        let mut bulletin = self.squad.bulletin(situation)?;
        let target = self.memory.target().filter(|target| {
            situation.since(target.perceived_at) < situation.tuning.threat_memory_s
                && target.is_reacted_to(situation)
                && situation.profile.calls_out
        });
        bulletin.dead = self.memory.fresh_dead(situation, 2.0 * BULLETIN_S).collect();
        bulletin.enemy = target.map(Track::sighting);
        (bulletin.firepower, bulletin.claim) = (self.odds.firepower, self.wishes.claim);
        self.supplies.report(self.wishes.item_spot, &mut bulletin);
        Some(bulletin)
    }

    /// Adds the lists that every tick reads.
    pub fn add_to(&self, footprint: &mut Footprint) {
        footprint.add_queue(&self.proprioception.commands);
        footprint.add(self.squad.news.as_slice());
        footprint.add(self.memory.all());
        footprint.add(self.odds.enemies.as_slice());
        self.locomotion.add_to(footprint);
        footprint.add_queue(&self.weapons.prediction.samples);
    }

    /// Starts a new life. What it has learned of the level is no memory of its last one.
    pub fn respawn(&mut self) {
        *self = Self {
            supplies: self.supplies.outliving(),
            orders: self.orders.outliving(),
            locomotion: Locomotion::new(self.locomotion.links().clone()),
            ..Self::default()
        };
    }

    /// A switch that the bot has stopped at comes first. Then comes what a command or an
    /// ability has it face, and the target, unless someone else
    /// is doing the shooting. Then comes whatever has startled the bot, what it is climbing, and
    /// the action's wish.
    fn look(&mut self, situation: &Situation) {
        let mut aim = self
            .weapons
            .aim(situation, &self.memory, self.wishes.aim)
            .filter(|_| !self.orders.is_working());
        let is_attacked_by_target =
            self.memory.target().is_some_and(|target| target.is_attacking(situation));
        if let Some(direction) = self.memory.unexplained_hit(situation) {
            let at = situation.eye() + direction * 20.0;
            if aim.is_none() {
                self.gaze.glance_at(situation, at, HIT_RANK);
                self.hearing.feel_hit(situation, direction);
            } else if !is_attacked_by_target {
                self.gaze.whirl(situation, at);
            }
        }
        if self.gaze.is_whirling(situation) && !is_attacked_by_target && self.wishes.aim.is_none() {
            aim = None;
        } else if aim.is_some() {
            self.gaze.end_glance();
        }
        let towards = |point: Vec3| View::towards((point - situation.eye()) * HALF_TILT);
        let along_route = || {
            Some(towards(self.locomotion.outlook(situation)? + Vec3::Y * situation.body.eye_height))
        };
        let exactly = |point: Vec3| View::towards(point - situation.eye());
        let corner = self
            .vigil
            .corner()
            .filter(|_| self.wishes.watches_corner || situation.order.task == Task::Roam);
        let way_in = || self.vigil.way_in(situation).filter(|_| self.wishes.is_on_task);
        let haunt = self
            .memory
            .haunt(situation)
            .filter(|_| situation.me.velocity.length() < 1.0 || self.wishes.watches_corner);
        let wished = (haunt.or(corner).map(exactly))
            .or(self.memory.wary_of(situation).map(towards))
            .or_else(|| way_in().map(towards))
            .or(self.wishes.look);
        let wished = self.locomotion.climb().map(View::towards).or(wished);
        let switch =
            self.locomotion.switch().map(|at| Look::along(View::towards(at - situation.eye())));
        let told = self.abilities.focus(situation).or(situation.commanded_look());
        let told = told.map(|at| Look { noise: Some(0.0), ..Look::along(exactly(at)) });
        let look =
            switch.or(told).or(aim).or_else(|| self.gaze.glance(situation)).unwrap_or_else(|| {
                Look::along(
                    wished.or_else(along_route).unwrap_or(View::level(self.gaze.steady().yaw)),
                )
            });
        self.gaze.turn(situation, look);
    }
}
