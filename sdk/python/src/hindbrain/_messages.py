"""Handling protobuf messages."""

from typing import TypeVar

from google.protobuf.message import Message

M = TypeVar("M", bound=Message)


def copy_of(message: M) -> M:
    """A copy that the game cannot change behind the connection's back."""
    copy = type(message)()
    copy.CopyFrom(message)
    return copy
