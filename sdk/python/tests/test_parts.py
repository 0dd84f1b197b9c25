"""What needs no server."""

from hindbrain import Controls, LevelData, pb
from hindbrain._ledger import KEYS, Ledger
from hindbrain._outbox import Outbox


def pressing(life: int, presses: int, tick: int = 0) -> pb.Intents:
    intent = pb.Intent(bot=7, life=life, actions=pb.Actions(presses=presses))
    return pb.Intents(tick=tick, expires_s=1, intents=[intent])


def presses(controls: Controls, life: int) -> int:
    return sum(controls.take(7, life, 0).press for _ in range(5))


def test_a_skipped_intent_loses_no_press_and_a_repeated_one_doubles_none() -> None:
    controls = Controls()
    for life, count, expected in ((0, 2, 2), (0, 2, 0), (0, 1, 1), (1, 1, 1)):
        controls.accept(pressing(life, count))
        assert presses(controls, life) == expected


def test_presses_that_expired_are_not_made_later() -> None:
    controls = Controls()
    controls.accept(pressing(0, 2))
    assert controls.take(7, 0, 1.01) is None
    controls.accept(pressing(0, 3))
    assert presses(controls, 0) == 1


def test_game_actions_come_one_a_frame_with_their_targets() -> None:
    intents, controls = pressing(0, 0), Controls()
    intents.intents[0].game_actions.add(action=0, count=1, target=0)
    intents.intents[0].game_actions.add(action=4, count=2)
    controls.accept(intents)
    taken = [controls.take(7, 0, 0) for _ in range(4)]
    asked = [(control.game_action, control.game_action_target) for control in taken]
    assert asked == [(0, 0), (4, None), (4, None), (None, None)]


def corners(surface: pb.Mesh | pb.Navmesh) -> list[float]:
    return [surface.vertices[3 * index] for index in surface.indices]


def test_a_large_level_is_cut_into_messages_that_hold_the_same_polygons() -> None:
    count = 360_000
    shape = {"vertices": range(3 * count), "indices": range(count - 1, -1, -1)}
    mesh, navmesh = pb.Mesh(**shape, hazard=True), pb.Navmesh(**shape, sizes=[4, 5] * (count // 9))
    space = pb.Space(axes=pb.AXES_QUAKE)
    level = LevelData(pb.LevelChunk(space=space, meshes=[mesh], navmesh=navmesh))

    chunks = [pb.LevelChunk.FromString(level.chunk(sha256)) for sha256 in level.hashes]
    assert all(chunk.ByteSize() < 4_000_000 and chunk.space == space for chunk in chunks)
    pieces = [piece for chunk in chunks for piece in chunk.meshes if piece.hazard]
    assert [x for piece in pieces for x in corners(piece)] == corners(mesh)
    assert [x for chunk in chunks for x in corners(chunk.navmesh)] == corners(navmesh)
    assert all(sum(chunk.navmesh.sizes) == len(chunk.navmesh.indices) for chunk in chunks)


def test_the_ledger_knows_every_list_in_the_protocol() -> None:
    known = {*KEYS, "profiles", "commands", "cancelled_commands"}
    known |= {"removed_bots", "removed_pieces", "removed_shapes"}
    assert known == set(pb.Declarations.DESCRIPTOR.fields_by_name)


def test_only_the_versions_of_a_profile_that_matter_are_kept() -> None:
    first = [pb.Profile(name="a", base="expert", strafe=0.1), pb.Profile(name="b", base="a")]
    ledger = Ledger(pb.Declarations(profiles=first))
    for step in range(9):
        ledger.merge(pb.Declarations(profiles=[pb.Profile(name="a", base="novice", strafe=0.2)]))
        ledger.merge(pb.Declarations(profiles=[pb.Profile(name="a", base="a", dodge=step)]))
    last = pb.Profile(name="a", base="novice", strafe=0.2, dodge=8)
    assert ledger.declarations() == pb.Declarations(profiles=[*first, last])


def test_a_stalled_connection_keeps_the_newest_tick_with_the_skipped_sounds() -> None:
    outbox = Outbox(pb.Declarations(), lockstep=False)
    for number in range(100):
        tick = pb.Tick(number=number, time_s=number, sounds=[pb.Sound(id=number)])
        outbox.tick(tick, is_connected=True)
    assert [tick.number for tick in outbox.waiting] == [0, 1, 2, 99]
    skipped = [pb.Sound(id=number, time_s=number) for number in range(3, 99)]
    assert list(outbox.waiting[-1].sounds) == [*skipped, pb.Sound(id=99)]


def test_a_long_outage_keeps_one_tick_and_each_bots_last_order() -> None:
    outbox, adding = Outbox(pb.Declarations(), lockstep=False), pb.Declarations(bots=[pb.Bot()])
    outbox.declare(adding, is_connected=False)
    orders = [pb.Declarations(orders=[pb.Order(bot=n % 2, revision=n)]) for n in range(100)]
    for number, order in enumerate(orders):
        outbox.declare(order, is_connected=False)
        outbox.tick(pb.Tick(number=number), is_connected=False)
    assert list(outbox.waiting) == [adding, *orders[-2:], pb.Tick(number=99)]


def test_a_command_that_is_cancelled_and_given_again_outlasts_the_old_one() -> None:
    ledger = Ledger(pb.Declarations(commands=[pb.Command(id=7, bot=1)]))
    ledger.merge(pb.Declarations(commands=[pb.Command(id=7, bot=3)]))
    ledger.merge(pb.Declarations(cancelled_commands=[7], commands=[pb.Command(id=7, bot=2)]))
    ledger.close(pb.Intents(events=[pb.BotEvent(command=7)]))
    assert [command.bot for command in ledger.declarations().commands] == [2]


def test_the_hits_in_a_tick_that_was_lost_go_with_the_next() -> None:
    outbox = Outbox(pb.Declarations(), lockstep=False)
    for number in (1, 2, 3):
        outbox.note_sent(pb.Tick(number=number, time_s=number, damage=[pb.Damage(victim=number)]))
    outbox.answered(1)
    outbox.rewind()
    outbox.tick(pb.Tick(number=4), is_connected=False)
    tick = outbox.pop()
    assert isinstance(tick, pb.Tick)
    assert [(hit.victim, hit.time_s) for hit in tick.damage] == [(2, 2), (3, 3)]
