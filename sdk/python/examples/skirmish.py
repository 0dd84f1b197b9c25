"""A whole game: two teams of bots fight round a block, and the first to ten kills wins.

Start `hindbrain serve`, then run `python skirmish.py [ADDRESS]`.
"""

import math
import random
import sys

from hindbrain import Controls, Match, pb

ADDRESS = sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:7420"
TICK_S, YARD, BLOCK, RADIUS = 0.05, 15, 3, 0.4  # YARD and BLOCK are half-widths, in metres.
TEAMS, DAMAGE = ("red", "blue"), 10


def box(half: float, bottom: float, top: float) -> pb.Mesh:
    corners = [(x, y, z) for x in (-half, half) for y in (bottom, top) for z in (-half, half)]
    faces = (0, 1, 3, 2), (4, 5, 7, 6), (0, 1, 5, 4), (2, 3, 7, 6), (0, 2, 6, 4), (1, 3, 7, 5)
    indices = [i for a, b, c, d in faces for i in (a, b, c, a, c, d)]
    return pb.Mesh(vertices=[part for corner in corners for part in corner], indices=indices)


def is_clear(x: float, z: float, margin: float) -> bool:
    return BLOCK + margin <= max(abs(x), abs(z)) <= YARD - margin


def respawn(body: pb.Entity) -> None:
    body.life += 1
    body.own.health = 100
    body.position.x, body.position.z = random.uniform(-12, 12), 24 * body.team - 12


def walk(body: pb.Entity, velocity: tuple[float, float, float]) -> None:
    feet = body.position
    if is_clear(x := feet.x + velocity[0] * TICK_S, feet.z, RADIUS / 2):
        feet.x = x
    if is_clear(feet.x, z := feet.z + velocity[2] * TICK_S, RADIUS / 2):
        feet.z = z


def first_hit(shooter: pb.Entity, bodies: list[pb.Entity]) -> pb.Entity | None:
    x, z = shooter.position.x, shooter.position.z
    while is_clear(x, z, 0):  # With Y up, a yaw of 0 faces -Z.
        x, z = x - 0.2 * math.sin(shooter.yaw), z - 0.2 * math.cos(shooter.yaw)
        for body in bodies:
            if (
                body is not shooter
                and math.hypot(body.position.x - x, body.position.z - z) < RADIUS
            ):
                return body
    return None


random.seed(1)
bodies = [pb.Entity(id=number, team=number % 2) for number in range(6)]
for body in bodies:
    respawn(body)
level = pb.LevelChunk(meshes=[box(YARD, -1, 0), box(BLOCK, 0, 3)], spawns=[bodies[0].position])
declarations = pb.Declarations(
    bots=[pb.Bot(id=body.id, profile=("veteran", "regular")[body.team]) for body in bodies],
    orders=[pb.Order(bot=body.id, roam=pb.Roam()) for body in bodies],
)
# Lockstep plays as fast as the machine can. A live game would use `send` and `poll`.
settings = pb.MatchSettings(lockstep=True, seed=1)

with Match(ADDRESS, level, settings=settings, declarations=declarations) as match:
    controls, kills, tick = Controls(), [0, 0], pb.Tick(entities=bodies)
    while max(kills) < 10:
        controls.accept(match.step(tick))
        now_s, tick = tick.time_s, pb.Tick(number=tick.number + 1, time_s=tick.time_s + TICK_S)
        for body in bodies:
            if not (control := controls.take(body.id, body.life, now_s)):
                continue
            walk(body, control.velocity)
            body.yaw, body.elevation = control.yaw, control.elevation
            if not control.trigger or tick.number % 2:  # Ten shots a second, the default.
                continue
            tick.sounds.add(position=body.position, cause=body.id)
            if (victim := first_hit(body, bodies)) and victim.team != body.team:
                tick.damage.add(victim=victim.id, attacker=body.id, amount=DAMAGE)
                victim.own.health -= DAMAGE
                if victim.own.health <= 0:
                    print(f"{now_s:5.1f} s  {TEAMS[body.team]} {body.id} killed {victim.id}")
                    kills[body.team] += 1
                    respawn(victim)
        tick.entities.extend(bodies)
print(f"{TEAMS[kills.index(max(kills))]} wins, {max(kills)} to {min(kills)}")
