//! Playing one actor's part: joining, following its script and respawning.

use glam::Vec3;
use hindbrain_arena::{
    Actor, ActorId, Arena, Attempt, Command, Dormancy, Error, EventKind, Order, Presence, Stance,
    Task, View,
};
use hindbrain_sdk::pb;

use crate::{
    cast::{Cast, Role},
    direction::request_id,
    file::actor::{RevealEntry, Step, TaskEntry},
    values::Place,
};

/// So that rounding never puts a step off by a tick.
pub(crate) const INSTANT_S: f64 = 1e-6;
const ARRIVED_M: f32 = 0.01;

#[derive(Clone, Copy)]
struct Walk {
    to: Vec3,
    speed: f32,
    quiet: bool,
}

pub(crate) struct Performer<'a> {
    cast: &'a Cast,
    role: &'a Role,
    joined: bool,
    /// Its ability has been used since it last entered.
    is_summoned: bool,
    first_view: View,
    steps_done: usize,
    walk: Option<Walk>,
    /// Where to turn in this tick.
    glance: Option<&'a Place>,
    /// What it aims at while it fires.
    mark: Option<&'a Place>,
    single_shot: bool,
    fires_until_s: f64,
    stance: Stance,
    engagement: pb::Engagement,
    /// Who is being told where it is, and until when.
    reveal: Option<(&'a RevealEntry, f64)>,
}

impl<'a> Performer<'a> {
    pub fn new(cast: &'a Cast, role: &'a Role) -> Self {
        Self {
            cast,
            role,
            joined: false,
            is_summoned: false,
            first_view: role.spec.view,
            steps_done: 0,
            walk: None,
            glance: None,
            mark: None,
            single_shot: false,
            fires_until_s: 0.0,
            stance: Stance::Stand,
            engagement: role.entry.engagement.map(|named| named.0).unwrap_or_default(),
            reveal: None,
        }
    }

    /// Joins or respawns, if it is time to.
    pub fn enter(&mut self, arena: &mut Arena) -> Result<(), Error> {
        let (entry, id, now) = (&self.role.entry, self.id(), arena.time_s() + INSTANT_S);
        let is_summoned = std::mem::take(&mut self.is_summoned);
        let is_due = is_summoned || self.role.summons.is_none();
        if !self.joined && is_due && now >= entry.joins_at.map_or(0.0, |at| at.0) {
            self.joined = true;
            arena.add(self.role.spec.clone())?;
            if let (Some(point), Some(actor)) = (entry.look_at, arena.actor(id)) {
                self.first_view = View::along(point.0 - actor.eye());
                arena.turn(id, self.first_view);
            }
            let task = entry.order.as_ref().map_or(&TaskEntry::Idle, |it| it.get_ref());
            self.order(arena, task, entry.dormant);
            arena.set_piloted(id, entry.piloted);
        }
        let died_at = arena.actor(id).and_then(Actor::died_at_s);
        let has_waited = |died_at| entry.respawn.is_some_and(|it| now >= died_at + it.after_s.0);
        if died_at.is_some_and(|died_at: f64| is_summoned || has_waited(died_at)) {
            let at = entry.respawn.and_then(|respawn| respawn.at).unwrap_or(entry.at);
            arena.respawn(id, at.0, self.first_view)?;
            self.stop();
        }
        Ok(())
    }

    pub fn observe(&mut self, event: &EventKind) {
        if let EventKind::Attempt { attempt: Attempt::Action(id), refused: false, .. } = *event {
            self.is_summoned |= self.role.summons == Some(id);
        }
    }

    /// Takes the steps that are due.
    pub fn follow_script(&mut self, arena: &mut Arena) -> Result<(), Error> {
        let script = &self.role.entry.script;
        while let Some(step) = script.get(self.steps_done).map(|step| step.get_ref())
            && step.t.0 <= arena.time_s() + INSTANT_S
        {
            self.steps_done += 1;
            self.take(step, arena)?;
        }
        if let Some((reveal, until_s)) = self.reveal {
            let team = reveal.team.as_ref().and_then(|team| self.cast.team(team).ok());
            arena.reveal(self.id(), reveal.bot.as_ref().map(|bot| self.id_of(bot)), team);
            self.reveal = self.reveal.filter(|_| arena.time_s() + INSTANT_S < until_s);
        }
        Ok(())
    }

    /// Turns, walks and fires for one tick. Call it once every actor has taken its steps, so that
    /// it aims at where they now are.
    pub fn act(&mut self, arena: &mut Arena) {
        let Some(me) = arena.actor(self.id()).filter(|actor| actor.is_alive()) else {
            return self.stop();
        };
        let locate = |place: &Place, part: fn(&Actor) -> Vec3| match place {
            Place::Point(point) => Some(*point),
            Place::Actor(name) => {
                let other = arena.actor(self.cast.find(name).ok()?.spec.id);
                other.filter(|other| other.is_alive()).map(part)
            }
        };
        let glance = self.glance.and_then(|place| locate(place, Actor::eye));
        let mark = self.mark.and_then(|place| locate(place, Actor::middle));
        let view = mark.map(|at| me.aim_at(at)).or(glance.map(|at| View::along(at - me.eye())));

        let may_fire = self.mark.is_none() || mark.is_some();
        let firing = arena.time_s() + INSTANT_S < self.fires_until_s;
        let velocity = self.walk.and_then(|walk| pace(me, walk, arena.tick_s()));
        let command = Command {
            velocity,
            quiet: self.walk.is_some_and(|walk| walk.quiet),
            shoot: may_fire && self.single_shot,
            trigger: may_fire && firing,
            press: may_fire && firing && me.ready_in_s() == 0.0,
            reload: firing && me.magazine() == Some(0) && !me.is_reloading(),
            stance: self.stance,
            ..Default::default()
        };
        arena.command(self.id(), command);
        if let Some(view) = view {
            arena.turn(self.id(), view);
        }
        (self.glance, self.single_shot) = (None, false);
        self.mark = self.mark.filter(|_| firing);
        self.walk = self.walk.filter(|_| velocity.is_some());
    }

    fn take(&mut self, step: &'a Step, arena: &mut Arena) -> Result<(), Error> {
        let id = self.id();
        if let Some(point) = step.teleport_to {
            arena.teleport(id, point.0)?;
            self.walk = None;
        }
        if let Some(health) = step.health {
            arena.set_health(id, health.0);
        }
        if let Some(was) = arena.actor(id).map(|me| me.spec().presence) {
            let presence = Presence {
                untargetable: step.untargetable.unwrap_or(was.untargetable),
                threat: step.threat.map(|threat| threat.0).or(was.threat),
                visibility: step.visibility.map(|visibility| visibility.0).or(was.visibility),
                ..was
            };
            arena.set_presence(id, presence)?;
        }
        if let Some(reveal) = &step.reveal {
            self.reveal = Some((reveal, arena.time_s() + reveal.for_s.map_or(0.0, |time| time.0)));
        }
        if let Some(piloted) = step.piloted {
            arena.set_piloted(id, piloted);
            self.stop();
        }
        self.stance = step.stance.unwrap_or(self.stance);
        self.engagement = step.engagement.map_or(self.engagement, |named| named.0);
        if let Some(task) = &step.order {
            self.order(arena, task, step.dormant);
        }
        if let Some(phase) = step.phase {
            arena.set_phase(id, phase);
        }
        let request = request_id(id, self.steps_done);
        // The cast has checked the command.
        let units = arena.units_per_metre();
        let command = step
            .command
            .as_ref()
            .and_then(|it| it.build(self.cast, units, |at| arena.write_point(at)).ok());
        arena.pending().commands.extend(command.map(|it| pb::Command {
            id: request,
            bot: id,
            ..it
        }));
        let query =
            step.query.as_ref().zip(arena.actor(id)).map(|(it, me)| it.build(self.cast, arena, me));
        arena.pending().queries.extend(query.map(|it| pb::Query { id: request, ..it }));
        if let Some(profile) = &step.profile {
            arena.set_profile(id, profile.get_ref());
        }
        if let (Some(to), Some(me)) = (step.walk_to, arena.actor(id)) {
            let speed = step
                .speed
                .map_or(me.physics().run_speed * self.stance.speed().max(1.0), |speed| speed.0);
            self.walk = Some(Walk { to: to.0, speed, quiet: step.quiet });
            if let Some(way) = (to.0 - me.feet()).with_y(0.0).try_normalize() {
                arena.turn(id, View::along(way));
            }
        }
        self.glance = step.look_at.as_ref().or(self.glance);
        if step.shoot_at.is_some() || step.fire_for.is_some() {
            self.mark = step.shoot_at.as_ref();
            self.single_shot = step.fire_for.is_none();
            self.fires_until_s = step.fire_for.map_or(0.0, |time| arena.time_s() + time.0);
        }
        if step.die {
            arena.set_health(id, 0.0);
        }
        if step.leave {
            arena.remove(id);
        }
        Ok(())
    }

    /// Every order that an actor is given has the actor's own rules and limits.
    fn order(&self, arena: &mut Arena, task: &TaskEntry, dormant: bool) {
        let entry = &self.role.entry;
        let task = match task {
            TaskEntry::Idle => Task::Idle,
            TaskEntry::Hold => Task::Hold,
            TaskEntry::Roam => Task::Roam,
            TaskEntry::Patrol(points) => Task::Patrol(points.iter().map(|it| it.0).collect()),
            TaskEntry::GoTo(point) => Task::GoTo(point.0),
            TaskEntry::Follow(name) => Task::Follow(self.id_of(name)),
            TaskEntry::Defend { centre, radius, height } => {
                Task::Defend { centre: centre.0, radius: radius.0, height: height.map(|it| it.0) }
            }
            TaskEntry::Interact { point, seconds, action, restarts, reach, entity } => {
                Task::Interact {
                    point: point.0,
                    seconds: seconds.0,
                    action: action.as_ref().and_then(|name| self.cast.action(name).ok()),
                    restarts: *restarts,
                    reach: reach.map(|reach| reach.0),
                    entity: entity.as_ref().map(|name| self.id_of(name)),
                }
            }
            TaskEntry::Attack { entity, last_known } => Task::Attack {
                entity: self.id_of(entity),
                last_known: last_known.map(|point| point.0),
            },
        };
        let post = match task {
            Task::GoTo(goal) | Task::Defend { centre: goal, .. } => goal,
            _ => arena.actor(self.id()).map_or(entry.at.0, Actor::feet),
        };
        let order = Order {
            task,
            engagement: self.engagement,
            leash: entry.leash.map(|leash| leash.0),
            bounds: entry.bounds.map(|block| block.0),
            facing: entry.facing.map(|point| View::along(point.0 - post).yaw),
            arrival_radius: entry.arrival_radius.map(|radius| radius.0),
            dormant: dormant.then(|| Dormancy { wake_radius: entry.wake_radius.map(|it| it.0) }),
        };
        arena.order(self.id(), order);
    }

    fn stop(&mut self) {
        (self.walk, self.glance, self.mark) = (None, None, None);
        (self.single_shot, self.fires_until_s, self.stance) = (false, 0.0, Stance::Stand);
    }

    /// The cast has checked every name.
    fn id_of(&self, name: &str) -> ActorId {
        self.cast.find(name).map_or(0, |role| role.spec.id)
    }

    fn id(&self) -> ActorId {
        self.role.spec.id
    }
}

/// The velocity that takes a walker to its goal and stops it there. `None` once it has.
fn pace(walker: &Actor, walk: Walk, tick_s: f32) -> Option<Vec3> {
    let offset = walk.to - walker.feet();
    let offset = if walker.spec().floating { offset } else { offset.with_y(0.0) };
    let (distance, braking) = (offset.length(), walker.physics().acceleration);
    // The speed from which it can still stop in time, if it only starts to brake a little later.
    let lag_s = 1.5 * tick_s;
    let stoppable = braking * ((lag_s * lag_s + 2.0 * distance / braking).sqrt() - lag_s);
    (distance > ARRIVED_M).then(|| offset / distance * walk.speed.min(stoppable))
}
