"""One stream to one replica."""

import threading
import time
from collections.abc import Iterator
from enum import Enum, auto
from importlib.metadata import version
from queue import SimpleQueue

import grpc

from hindbrain import pb
from hindbrain._dial import Replica
from hindbrain._errors import BusyError, DeniedError, HindbrainError, NotOpenedError, unreachable
from hindbrain._mailbox import Mailbox
from hindbrain._proxy import likely_cause
from hindbrain._setup import Setup

CLIENT = f"hindbrain-python {version('hindbrain')}"
# A process that has frozen still accepts connections, and shows only here.
ANSWER_TIMEOUT_S = 5.0
# A real-time tick that has had no answer for this long means that the service has hung.
SILENCE_S = 2.0
# How long the service has to end the stream once the game has.
GOODBYE_S = 1.0
WATCH_PERIOD_S = 0.05

FINAL_CODES = (
    grpc.StatusCode.INVALID_ARGUMENT,
    grpc.StatusCode.FAILED_PRECONDITION,
    grpc.StatusCode.OUT_OF_RANGE,
)


class Purpose(Enum):
    """What a stream is opened for."""

    PLAY = auto()
    # Without the checkpoint, which may be what a service has been rejecting.
    PLAY_AFRESH = auto()
    # Only to have the level baked, for a match that is about to move there.
    REHEARSAL = auto()
    # The same, in case it ever has to.
    STANDBY = auto()


class FreedError(BusyError):
    """The service took the match to have been abandoned."""


class Connection:
    """A `Play` stream. Once it is open, it sends what is in the mailbox."""

    def __init__(self, replica: Replica, channel: grpc.Channel, setup: Setup, box: Mailbox) -> None:
        self.replica, self.channel, self._setup, self._mailbox = replica, channel, setup, box
        self._opening: SimpleQueue[pb.PlayRequest | None] = SimpleQueue()
        self._has_answered = self._is_playing = False
        self._hung: str | None = None
        self.ended = threading.Event()
        metadata = _metadata(box.token)
        play = channel.stream_stream(
            "/hindbrain.v1.WorldService/Play",
            request_serializer=pb.PlayRequest.SerializeToString,
            response_deserializer=pb.PlayResponse.FromString,
        )
        self._call = play(self._requests(), metadata=metadata)
        threading.Thread(target=self._watch, name="hindbrain-watch", daemon=True).start()

    def open(self, purpose: Purpose) -> pb.Opened:
        """Uploads what the replica lacks, and waits until the level is baked."""
        rehearsal = purpose in (Purpose.REHEARSAL, Purpose.STANDBY)
        # A rehearsal shows it for its seal.
        has_checkpoint = purpose in (Purpose.PLAY, Purpose.REHEARSAL)
        with self._mailbox.changed:
            resumption = self._mailbox.outbox.resumption
            opening = pb.Open(
                client=CLIENT,
                settings=self._setup.settings,
                level=self._setup.level.hashes,
                declarations=resumption.ledger.declarations(with_pieces=not rehearsal),
                handover=resumption.checkpoint if has_checkpoint else b"",
                last_intents=None if rehearsal else resumption.recap(),
                rehearsal=rehearsal,
                reopening=self._mailbox.service is not None and purpose is not Purpose.STANDBY,
                wants_checkpoints=True,
                wants_progress=True,
            )
        self._opening.put(pb.PlayRequest(open=opening))
        self._call.initial_metadata()
        self._has_answered = True
        while not (reply := self.reply()).HasField("opened"):
            if reply.HasField("progress") and not rehearsal:
                self._mailbox.baked = reply.progress.baked
            for sha256 in reply.chunks_wanted.hashes:
                chunk = self._setup.level.chunk(sha256)
                if chunk is None:
                    raise NotOpenedError(
                        f"the service has no level chunk {sha256.hex()}; upload the level"
                    )
                self._opening.put(pb.PlayRequest(chunk=chunk))
        return reply.opened

    def start_playing(self, opened: pb.Opened) -> None:
        self._mailbox.attach(self, opened)
        self._is_playing = True
        self._opening.put(None)

    def reply(self) -> pb.PlayResponse:
        """Waits for the next message, or raises why there will be none."""
        try:
            reply: pb.PlayResponse = next(self._call)
        except StopIteration:
            raise unreachable(self.replica.name, "it hung up") from None
        except grpc.RpcError:
            said = self._call.details() or ""
            if cause := likely_cause(said):
                raise unreachable(self.replica.name, cause) from None
            raise self._explain(self._call.code(), said) from None
        return reply

    def end(self) -> None:
        """Ends the stream, and leaves the channel open."""
        self.ended.set()
        self._call.cancel()
        self._opening.put(None)

    def abandon(self, cause: str) -> None:
        self._hung = cause
        self._call.cancel()

    def _requests(self) -> Iterator[pb.PlayRequest]:
        yield from iter(self._opening.get, None)
        yield from self._mailbox.outgoing(self)

    def _watch(self) -> None:
        """Cancels the stream if the service hangs or the game closes the match."""
        deadline, was_silent = time.monotonic() + ANSWER_TIMEOUT_S, False
        while not self.ended.wait(WATCH_PERIOD_S):
            is_silent = not self._setup.settings.lockstep and self._mailbox.silence_s() > SILENCE_S
            if self._mailbox.closed is not None:
                self.ended.wait(GOODBYE_S if self._is_playing else 0)
                break
            if not self._has_answered and time.monotonic() > deadline:
                self._hung = "it does not answer"
                break
            # It takes two looks: if the game stalled, the answers are already in the socket.
            if self._is_playing and is_silent and was_silent:
                self._hung = f"it has not answered for {SILENCE_S:g} s"
                break
            was_silent = is_silent
        self._call.cancel()

    def _explain(self, code: grpc.StatusCode, said: str) -> HindbrainError:
        if code in FINAL_CODES:
            return NotOpenedError(said)
        if code is grpc.StatusCode.UNIMPLEMENTED:
            return NotOpenedError(f"{self.replica.name} is not Hindbrain's world service")
        if code in (grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.PERMISSION_DENIED):
            return DeniedError(said)
        if code is grpc.StatusCode.ABORTED:
            return FreedError(said)
        # grpcio gives its own failures to connect the code that a draining service gives.
        is_draining = code is grpc.StatusCode.UNAVAILABLE and not (
            self._is_playing or "connect" in said.lower() or "socket" in said.lower()
        )
        if is_draining or code is grpc.StatusCode.RESOURCE_EXHAUSTED:
            return BusyError(said)
        return unreachable(self.replica.name, self._hung or said)


def _metadata(token: str | None) -> tuple[tuple[str, str], ...]:
    if token is None:
        return ()
    token = token.strip()
    if not (token.isascii() and token.isprintable()):
        raise NotOpenedError("the token is not printable ASCII")
    return (("authorization", f"Bearer {token}"),)
