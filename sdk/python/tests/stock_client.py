"""Plays a match with only grpcio and what protoc makes of the .proto files."""

import hashlib
import queue
import sys

import grpc

from hindbrain.v1 import declarations_pb2, level_pb2, tick_pb2, world_pb2, world_pb2_grpc

assert "hindbrain.pb" not in sys.modules, "this is the package, not protoc's output"

floor = level_pb2.Mesh(
    vertices=[-12, 0, -12, 12, 0, -12, 12, 0, 12, -12, 0, 12], indices=[0, 1, 2, 0, 2, 3]
)
chunk = level_pb2.LevelChunk(meshes=[floor]).SerializeToString()
opening = world_pb2.Open(
    settings=world_pb2.MatchSettings(lockstep=True),
    level=[hashlib.sha256(chunk).digest()],
    declarations=declarations_pb2.Declarations(bots=[declarations_pb2.Bot(id=1)]),
)
bot = tick_pb2.Entity(id=1, team=1, position={})
target = tick_pb2.Entity(id=2, team=2, position={"x": 4, "z": -8})

with grpc.insecure_channel(sys.argv[1]) as channel:
    requests = queue.SimpleQueue()
    replies = world_pb2_grpc.WorldServiceStub(channel).Play(iter(requests.get, None))
    requests.put(world_pb2.PlayRequest(open=opening))
    while not next(replies).HasField("opened"):
        requests.put(world_pb2.PlayRequest(chunk=chunk))

    for number in range(60):
        tick = tick_pb2.Tick(number=number, time_s=number / 20, entities=[bot, target])
        requests.put(world_pb2.PlayRequest(tick=tick))
        [intent] = next(replies).intents.intents
        bot.yaw, bot.elevation = intent.look.yaw, intent.look.elevation
        if intent.fire.trigger:
            print(f"firing at {intent.fire.target}")
    requests.put(None)
    assert list(replies) == []
