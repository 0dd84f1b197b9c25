"""Opening a match, and keeping it open through whatever happens to real servers."""

import itertools
import threading
import time
from dataclasses import replace

import pytest

import hindbrain as hb
from hindbrain import EventKind, Match, pb
from testing.certificates import SERVER_NAME, TOKEN, Secrets
from testing.service import Service, eventually

FLOOR = pb.Mesh(vertices=[-9, 0, -9, 9, 0, -9, 9, 0, 9, -9, 0, 9], indices=[0, 1, 2, 0, 2, 3])
LEVEL = hb.LevelData(pb.LevelChunk(meshes=[FLOOR]))
ONE_BOT = pb.Declarations(bots=[pb.Bot(id=1)])
LOCKSTEP = pb.MatchSettings(lockstep=True)


def tick(number: int) -> pb.Tick:
    bodies = [pb.Entity(id=n, team=n, position=pb.Vec3(x=n, z=-2 * n)) for n in (1, 2)]
    return pb.Tick(number=number, time_s=number / 20, entities=bodies)


class LiveGame:
    """Runs frames in real time, and notes what comes of them."""

    def __init__(self, match: Match) -> None:
        self.match, self.numbers, self.slowest_s = match, itertools.count(), 0.0

    def frame(self) -> pb.Intents | None:
        started = time.monotonic()
        self.match.send(tick(next(self.numbers)))
        intents = self.match.poll()
        self.slowest_s = max(self.slowest_s, time.monotonic() - started)
        return intents

    def next_event(self) -> hb.Event:
        return eventually(lambda: (self.frame(), self.match.take_event())[1])


def test_a_real_time_match_outlasts_a_crash_with_what_was_declared_meanwhile(
    service: Service,
) -> None:
    with Match(service.address, LEVEL, declarations=ONE_BOT) as match:
        game = LiveGame(match)
        eventually(game.frame)
        service.kill()
        lost = game.next_event()
        assert lost.kind is EventKind.LOST
        assert service.address in lost.cause
        assert not match.is_connected
        match.declare(pb.Declarations(bots=[pb.Bot(id=2)]))
        service.start()
        assert game.next_event().kind is EventKind.BACK
        eventually(lambda: (intents := game.frame()) and len(intents.intents) == 2)


def test_a_frozen_service_is_noticed_and_holds_up_no_frame(service: Service) -> None:
    with Match(service.address, LEVEL, declarations=ONE_BOT) as match:
        game = LiveGame(match)
        service.freeze()
        assert "has not answered" in game.next_event().cause
        service.thaw()
        assert game.next_event().kind is EventKind.BACK
        assert game.slowest_s < 1


def test_a_match_opened_in_the_background_waits_for_the_service(service: Service) -> None:
    service.kill()
    with Match(service.address, LEVEL, declarations=ONE_BOT, in_background=True) as match:
        game = LiveGame(match)
        assert game.next_event().kind is EventKind.LOST
        assert match.service is None
        service.start()
        assert game.next_event().kind is EventKind.OPENED
        assert "regular" in match.service.profiles


def test_a_match_that_was_freed_opens_again_at_its_next_tick() -> None:
    with (
        Service("--idle-s=1") as service,
        Match(service.address, LEVEL, settings=LOCKSTEP) as match,
    ):
        assert "freed" in eventually(match.take_event).cause
        assert match.step(tick(5)).tick == 5
        assert match.take_event().kind is EventKind.BACK


def test_a_drain_moves_the_match_and_changes_no_intent(service: Service) -> None:
    with Service() as spare:
        spare.kill()
        options = {"settings": LOCKSTEP, "declarations": ONE_BOT}
        with Match(f"{service.address}, {spare.address}", LEVEL, **options) as match:
            played = [match.step(tick(number)) for number in range(10)]
            spare.start()
            service.drain()
            while service.process.poll() is None:
                played.append(match.step(tick(len(played))))
                time.sleep(0.005)
            played.append(match.step(tick(len(played))))
            assert match.take_event() is None
        with Match(spare.address, LEVEL, **options) as match:
            assert [match.step(tick(number)) for number in range(len(played))] == played


def test_a_match_gives_up_when_told_to(service: Service) -> None:
    with Match(service.address, LEVEL, settings=LOCKSTEP, give_up_after_s=0.2) as match:
        service.kill()
        with pytest.raises(hb.ClosedError, match="cannot reach"):
            match.step(tick(1))


def test_closing_frees_the_match_and_its_threads() -> None:
    with Service("--max-matches=1") as service:
        threads = set(threading.enumerate())
        with Match(service.address, LEVEL) as match, pytest.raises(hb.BusyError):
            Match(service.address, LEVEL)
        with pytest.raises(hb.ClosedError):
            match.poll()
        # This one is only dropped.
        Match(service.address, hb.LevelData.named(LEVEL.hashes))
        eventually(lambda: set(threading.enumerate()) <= threads)


def test_a_refusal_says_what_it_was_of_and_the_match_goes_on(service: Service) -> None:
    with Match(service.address, LEVEL, settings=LOCKSTEP) as match:
        with pytest.raises(hb.RefusedError, match="the limit is") as refusal:
            match.step(pb.Tick(number=3, traceparent="x" * 5_000_000))
        assert refusal.value.tick == 3
        with pytest.raises(TimeoutError):
            match.receive(timeout_s=0.01)
        match.declare(pb.Declarations(orders=[pb.Order(bot=9)]))
        with pytest.raises(hb.RefusedError) as refusal:
            match.step(tick(4))
        assert refusal.value.tick is None
        assert match.receive().tick == 4


def test_each_failure_to_open_has_its_own_error(service: Service) -> None:
    with pytest.raises(hb.NotOpenedError, match="upload the level"):
        Match(service.address, hb.LevelData.named([bytes(32)]))
    with pytest.raises(hb.NotOpenedError, match="tick_hz"):
        Match(service.address, LEVEL, settings=pb.MatchSettings(tick_hz=0))
    with pytest.raises(hb.NotOpenedError, match="ASCII"):
        Match(service.address, LEVEL, security=hb.Security(token="é"))  # noqa: S106
    with pytest.raises(hb.UnreachableError, match="give its port"):
        Match("127.0.0.1", LEVEL)
    service.kill()
    with pytest.raises(hb.UnreachableError, match="refused"):
        Match(service.address, LEVEL)


def test_every_secret_must_be_right(secrets: Secrets) -> None:
    identity = secrets.certificate, secrets.key
    right = hb.Security(
        token=TOKEN, ca_pem=secrets.ca, identity_pem=identity, server_name=SERVER_NAME
    )
    assert TOKEN not in repr(right)
    with Service(*secrets.flags) as service:
        Match(f"https://{service.address}", LEVEL, security=right).close()
        with pytest.raises(hb.DeniedError):
            Match(service.address, LEVEL, security=replace(right, token=None))
        for missing in ("ca_pem", "identity_pem", "server_name"):
            with pytest.raises(hb.UnreachableError):
                Match(service.address, LEVEL, security=replace(right, **{missing: None}))
