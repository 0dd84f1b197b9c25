//! Ticks, with their defaults.

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use hindbrain_model::{
    AbilityTarget, Blocked, Capsule, Casualty, Damage, Entity, Fog, Moment, MoverState, Nature,
    Overlay, OwnBody, Pieces, Reveal, Smoke, Sort, Sound, Tick, Traits, limits,
};
use hindbrain_proto::v1 as pb;

use crate::{
    Declared,
    invalid::{Checked, Within, at_most, finite, in_range, invalid, time},
    kinds::{HEIGHT_M, RADIUS_M},
};

/// The size of a dropped item, and the least of a projectile, for seeing them.
const SMALL_RADIUS_M: f32 = 0.15;

/// The core fills in the pieces. Sharing this saves an allocation in each tick.
static NO_PIECES: LazyLock<Arc<Pieces>> = LazyLock::new(Arc::default);

/// Reads ticks in the light of what has been declared.
pub struct TickReader<'a>(pub &'a Declared);

impl TickReader<'_> {
    /// Replaces what is in `tick`, whose memory is reused. After an error it is half filled.
    pub fn read(&self, message: &pb::Tick, tick: &mut Tick) -> Checked<()> {
        self.read_parts(message, tick).within(|| format!("tick {}", message.number))
    }

    fn read_parts(&self, message: &pb::Tick, tick: &mut Tick) -> Checked<()> {
        at_most("entities", message.entities.len(), limits::ENTITIES)?;
        at_most("sounds", message.sounds.len(), limits::EVENTS)?;
        at_most("reveals", message.reveals.len(), limits::EVENTS)?;
        at_most("hits", message.damage.len(), limits::EVENTS)?;
        at_most("empty item spots", message.empty_item_spots.len(), limits::DECLARED)?;
        at_most("bytes in traceparent", message.traceparent.len(), limits::NAME_BYTES)?;
        let now = time(message.time_s)?;
        let delay = in_range("delay_s", message.delay_s, 0.0..=1.0)?;
        tick.moment = Moment { number: message.number, time: now, round: message.round, delay };

        tick.entities.clear();
        tick.bots.clear();
        tick.traits.clear();
        tick.dormant.clear();
        tick.casualties.clear();
        at_most("marks", message.marks.len(), limits::EVENTS)?;
        for mark in &message.marks {
            at_most("bytes in a mark's label", mark.label.len(), limits::NAME_BYTES)?;
            self.0.space.optional("a mark's place", mark.place)?;
        }
        for entity in &message.entities {
            self.read_entity(entity, tick).within(|| format!("entity {}", entity.id))?;
        }
        tick.entities.sort_unstable_by_key(|entity| entity.id);
        tick.traits.sort_unstable_by_key(|traits| traits.id);
        tick.bots.sort_unstable_by_key(|bot| bot.id);
        tick.casualties.sort_unstable_by_key(|casualty| casualty.id);
        if let Some(pair) = tick.entities.windows(2).find(|pair| pair[0].id == pair[1].id) {
            return Err(invalid!("entity {} is listed twice", pair[0].id));
        }

        tick.sounds.clear();
        for sound in &message.sounds {
            tick.sounds.push(self.read_sound(sound, now).within(|| "a sound")?);
        }
        tick.damage.clear();
        for hit in &message.damage {
            tick.damage.push(
                self.read_damage(hit, now).within(|| format!("a hit on entity {}", hit.victim))?,
            );
        }
        tick.reveals.clear();
        tick.reveals.extend(
            message.reveals.iter().map(|&pb::Reveal { entity, bot, team }| Reveal {
                entity,
                bot,
                team,
            }),
        );
        tick.empty_item_spots.clone_from(&message.empty_item_spots);
        tick.empty_item_spots.sort_unstable();
        let none = pb::Overlay::default();
        let overlay = self
            .read_overlay(message.overlay.as_ref().unwrap_or(&none))
            .within(|| "the overlay")?;
        if *tick.overlay != overlay {
            tick.overlay = Arc::new(overlay);
        }
        Ok(())
    }

    fn read_entity(&self, entity: &pb::Entity, tick: &mut Tick) -> Checked<()> {
        let (space, rules) = (self.0.space, &self.0.rules);
        let kind = rules
            .kinds
            .get(&entity.kind)
            .ok_or_else(|| invalid!("unknown kind {}; declare it first", entity.kind))?;
        let (sort, usual_radius, usual_height) = match &kind.nature {
            Nature::Body(body) => (Sort::Body, body.walker.radius, Some(body.walker.height)),
            Nature::Projectile(_) => (
                Sort::Projectile,
                rules
                    .launcher(entity.kind)
                    .map_or(0.0, |weapon| weapon.projectile_radius)
                    .max(SMALL_RADIUS_M),
                None,
            ),
            Nature::Item(_) => (Sort::Item, SMALL_RADIUS_M, None),
        };
        let radius = space.length_or("radius", entity.radius, usual_radius, RADIUS_M)?;
        let height = space.length_or(
            "height",
            entity.height,
            usual_height.unwrap_or(2.0 * radius),
            HEIGHT_M,
        )?;
        let position = space.required("position", entity.position)?;
        let feet = if sort == Sort::Body { position } else { position - Vec3::Y * (height / 2.0) };
        let &pb::Entity { id, life, teleports, kind: kind_id, team, .. } = entity;
        let (shape, velocity) =
            (Capsule { feet, radius, height }, space.optional("velocity", entity.velocity)?);
        let view = space.view(entity.yaw, entity.elevation)?;
        tick.entities.push(Entity {
            id,
            life,
            teleports,
            kind: kind_id,
            sort,
            team,
            shape,
            velocity,
        });

        let traits = self.read_traits(entity, &shape)?;
        if traits != (Traits { id, ..Traits::default() }) {
            tick.traits.push(traits);
        }
        let share =
            entity.health_share.map(|it| in_range("health_share", it, 0.0..=1.0)).transpose()?;
        if let Nature::Body(body) = &kind.nature
            && rules.abilities.values().any(|ability| ability.target == AbilityTarget::Ally)
        {
            let own = entity.own.as_ref().and_then(|own| own.health).map(|it| finite("health", it));
            let health = share.or(own.transpose()?.map(|it| it / body.full_health)).unwrap_or(1.0);
            let is_down = entity.down;
            tick.casualties.extend((health < 1.0 || is_down).then_some(Casualty {
                id,
                health,
                is_down,
            }));
        }
        let is_piloted = entity.own.as_ref().is_some_and(|own| own.piloted);
        if self.0.bot(id).is_some() && !is_piloted && !entity.down {
            let Nature::Body(body) = &kind.nature else {
                return Err(invalid!("it is a bot, but kind {kind_id} is not a body"));
            };
            let me = tick.bots.push_mut(OwnBody {
                id,
                life,
                teleports,
                kind: kind_id,
                team,
                shape,
                view,
                move_order: entity.move_order,
                ..OwnBody::default()
            });
            self.read_own(entity.own.as_ref().unwrap_or(&pb::OwnState::default()), body, me)?;
        }
        Ok(())
    }

    fn read_traits(&self, entity: &pb::Entity, shape: &Capsule) -> Checked<Traits> {
        Ok(Traits {
            id: entity.id,
            untargetable: entity.untargetable || entity.down,
            is_down: entity.down,
            threat: in_range("threat", entity.threat.unwrap_or(1.0), 0.0..=1000.0)?,
            visibility: in_range("visibility", entity.visibility.unwrap_or(1.0), 0.0..=10.0)?,
            max_attackers: entity.max_attackers,
            move_order: entity.move_order,
            aim_point: self
                .near_body("aim_point", entity.aim_point, shape)?
                .map(|point| point - shape.feet),
        })
    }

    #[inline]
    pub(crate) fn near_body(
        &self,
        name: &str,
        point: Option<pb::Vec3>,
        shape: &Capsule,
    ) -> Checked<Option<Vec3>> {
        match self.0.space.optional(name, point)? {
            Some(point) if shape.distance_to(point) > 20.0 => {
                Err(invalid!("{name} is over 20 m from the body; it is a position, not an offset"))
            }
            point => Ok(point),
        }
    }

    fn read_sound(&self, sound: &pb::Sound, now: f64) -> Checked<Sound> {
        at_most("ids in heard_by", sound.heard_by.len(), limits::ENTITIES)?;
        let mut heard_by = sound.heard_by.clone();
        heard_by.sort_unstable();
        Ok(Sound {
            heard_by,
            id: sound.id,
            time: time(sound.time_s.unwrap_or(now))?,
            kind: *self
                .0
                .rules
                .sounds
                .get(&sound.kind)
                .ok_or_else(|| invalid!("unknown kind {}; declare it first", sound.kind))?,
            position: self.0.space.required("position", sound.position)?,
            cause: sound.cause,
            direction: self.0.space.direction("direction", sound.direction)?,
        })
    }

    fn read_damage(&self, hit: &pb::Damage, now: f64) -> Checked<Damage> {
        Ok(Damage {
            id: hit.id,
            time: time(hit.time_s.unwrap_or(now))?,
            victim: hit.victim,
            amount: finite("amount", hit.amount)?,
            attacker: hit.attacker,
            direction: self.0.space.direction("direction", hit.direction)?,
            no_direction: hit.no_direction,
        })
    }

    fn read_overlay(&self, overlay: &pb::Overlay) -> Checked<Overlay> {
        let space = self.0.space;
        at_most("blocked areas", overlay.blocked.len(), limits::OVERLAY_SHAPES)?;
        at_most("clouds of smoke", overlay.smoke.len(), limits::OVERLAY_SHAPES)?;
        let ids = |things, ids: &[u32]| {
            at_most(things, ids.len(), limits::LEVEL_MARKERS)?;
            let mut sorted = ids.to_vec();
            sorted.sort_unstable();
            Ok::<_, crate::Invalid>(sorted)
        };
        let blocked = |area: &pb::BlockedArea| {
            Ok(Blocked { bounds: space.bounds("a blocked area", area.bounds)?, solid: area.solid })
        };
        let smoke = |cloud: &pb::Smoke| {
            Ok(Smoke {
                centre: space.required("a cloud's centre", cloud.centre)?,
                radius: space.length("a cloud's radius", cloud.radius, 0.0..=1e4)?,
            })
        };
        at_most("boxes of fog", overlay.fog.len(), limits::OVERLAY_SHAPES)?;
        let fog = |fog: &pb::Fog| {
            Ok(Fog {
                bounds: space.bounds("a box of fog", fog.bounds)?,
                depth: space.length("the depth of fog", fog.depth, 0.001..=1e5)?,
            })
        };
        at_most("movers", overlay.movers.len(), limits::MOVERS)?;
        let mover = |&pb::MoverPose { id, position, rotation }: &pb::MoverPose| {
            let pose = space.pose(position, rotation).within(|| format!("mover {id}"))?;
            Ok(MoverState { id, pose, ..MoverState::default() })
        };
        let mut movers: Vec<_> = overlay.movers.iter().map(mover).collect::<Checked<_>>()?;
        movers.sort_unstable_by_key(|mover| mover.id);
        if let Some(pair) = movers.windows(2).find(|pair| pair[0].id == pair[1].id) {
            return Err(invalid!("mover {} is listed twice", pair[0].id));
        }
        Ok(Overlay {
            movers,
            open_doors: ids("open doors", &overlay.open_doors)?,
            blocked: overlay.blocked.iter().map(blocked).collect::<Checked<_>>()?,
            disabled_links: ids("disabled links", &overlay.disabled_links)?,
            busy_links: ids("busy links", &overlay.busy_links)?,
            smoke: overlay.smoke.iter().map(smoke).collect::<Checked<_>>()?,
            fog: overlay.fog.iter().map(fog).collect::<Checked<_>>()?,
            pieces: Arc::clone(&NO_PIECES),
            closures: 0,
        })
    }
}
