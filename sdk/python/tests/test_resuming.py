"""Checkpoints, and saved games."""

import pytest

import hindbrain as hb
from hindbrain import Match, pb
from testing.service import Service, eventually

FLOOR = pb.Mesh(vertices=[-9, 0, -9, 9, 0, -9, 9, 0, 9, -9, 0, 9], indices=[0, 1, 2, 0, 2, 3])
LEVEL = hb.LevelData(pb.LevelChunk(meshes=[FLOOR]))
PLANTING = pb.Declarations(
    bots=[pb.Bot(id=1)],
    orders=[pb.Order(bot=1, interact=pb.Interact(point=pb.Vec3(y=1, z=-0.5), seconds=1.2))],
)
LOCKSTEP = pb.MatchSettings(lockstep=True)


def tick(number: int) -> pb.Tick:
    return pb.Tick(number=number, time_s=number / 20, entities=[pb.Entity(id=1, position={})])


def play(service: Service, settings: pb.MatchSettings, crashes: set[int]) -> list[pb.Intents]:
    answers = []
    with Match(service.address, LEVEL, settings=settings, declarations=PLANTING) as match:
        for number in range(70):
            if number in crashes:
                service.kill()
                eventually(lambda: not match.is_connected)
                service.start()
            answers.append(match.step(tick(number)))
    return answers


def test_a_lockstep_match_resumes_exactly(service: Service) -> None:
    assert play(service, LOCKSTEP, {7, 33, 34}) == play(service, LOCKSTEP, set())


def test_in_real_time_what_was_done_stays_done(service: Service) -> None:
    answers = play(service, pb.MatchSettings(), {10, 35})
    kinds = [event.kind for intents in answers for event in intents.events]
    assert kinds.count(pb.BOT_EVENT_KIND_ORDER_DONE) == 1
    assert max(intents.intents[0].actions.uses for intents in answers) == 1
    progress = [intents.intents[0].status.order_progress for intents in answers]
    assert (progress, progress[-1]) == (sorted(progress), 1)


def test_loading_a_saved_game_rewinds(service: Service) -> None:
    def rest(match: Match) -> list[pb.Status]:
        return [match.step(tick(number)).intents[0].status for number in range(15, 40)]

    with Match(service.address, LEVEL, settings=LOCKSTEP, declarations=PLANTING) as match:
        for number in range(15):
            match.step(tick(number))
        saved, first = match.save(), rest(match)
    with Match(service.address, LEVEL, settings=LOCKSTEP, saved=saved) as match:
        assert rest(match) == first
    with pytest.raises(hb.NotOpenedError, match="damaged"):
        Match(service.address, LEVEL, saved=saved[:-9] + bytes(9))
