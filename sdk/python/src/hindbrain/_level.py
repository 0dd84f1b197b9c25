"""Cutting a level into chunks that are named by their hashes."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence

from hindbrain import pb
from hindbrain._messages import copy_of

# At most 3.4 MB even if no vertex is shared, which fits one message.
TRIANGLES_PER_CHUNK = 75_000
CORNERS_PER_CHUNK = 3 * TRIANGLES_PER_CHUNK


class LevelData:
    """A level ready to upload. Make it once and use it for every match."""

    def __init__(self, level: pb.LevelChunk) -> None:
        """Takes a level of any size."""
        encoded = [chunk.SerializeToString(deterministic=True) for chunk in _cut(level)]
        self._hashes = tuple(hashlib.sha256(chunk).digest() for chunk in encoded)
        self._chunks = dict(zip(self._hashes, encoded, strict=True))

    @classmethod
    def named(cls, hashes: Iterable[bytes]) -> "LevelData":
        """Names a level that the service already has, by the `hashes` of its chunks."""
        level = cls.__new__(cls)
        level._hashes, level._chunks = tuple(hashes), {}  # noqa: SLF001
        return level

    @property
    def hashes(self) -> tuple[bytes, ...]:
        """The SHA-256 of each chunk."""
        return self._hashes

    def chunk(self, sha256: bytes) -> bytes | None:
        """The encoded chunk with this hash."""
        return self._chunks.get(sha256)


def _cut(level: pb.LevelChunk) -> list[pb.LevelChunk]:
    space = level.space if level.HasField("space") else None
    rest = copy_of(level)
    rest.ClearField("meshes")
    rest.ClearField("navmesh")
    chunks = [rest]
    if level.HasField("navmesh"):
        chunks += [pb.LevelChunk(space=space, navmesh=n) for n in _split_navmesh(level.navmesh)]
    room = 0
    for mesh in level.meshes:
        for piece in _split_mesh(mesh):
            # An empty mesh still takes some bytes.
            size = max(len(piece.indices), len(piece.vertices) // 3) // 3 + 1
            if size > room:
                chunks.append(pb.LevelChunk(space=space))
                room = TRIANGLES_PER_CHUNK
            room -= size
            chunks[-1].meshes.append(piece)
    return chunks


def _split_mesh(mesh: pb.Mesh) -> Iterator[pb.Mesh]:
    if _goes_whole(mesh.vertices, mesh.indices):
        yield mesh
        return
    properties = copy_of(mesh)
    properties.ClearField("vertices")
    properties.ClearField("indices")
    for start in range(0, len(mesh.indices), CORNERS_PER_CHUNK):
        vertices, indices = _extract(mesh.vertices, mesh.indices[start : start + CORNERS_PER_CHUNK])
        piece = pb.Mesh(vertices=vertices, indices=indices)
        piece.MergeFrom(properties)
        yield piece


def _split_navmesh(navmesh: pb.Navmesh) -> Iterator[pb.Navmesh]:
    all_sizes = list(navmesh.sizes) or [3] * (len(navmesh.indices) // 3)
    if _goes_whole(navmesh.vertices, navmesh.indices) or sum(all_sizes) != len(navmesh.indices):
        yield navmesh
        return
    polygons, end = max(CORNERS_PER_CHUNK // max([3, *all_sizes]), 1), 0
    for first in range(0, len(all_sizes), polygons):
        sizes = all_sizes[first : first + polygons]
        start, end = end, end + sum(sizes)
        vertices, indices = _extract(navmesh.vertices, navmesh.indices[start:end])
        yield pb.Navmesh(vertices=vertices, indices=indices, sizes=sizes)


def _goes_whole(vertices: Sequence[float], indices: Sequence[int]) -> bool:
    """Whether it is small, or malformed, in which case the service can say what is wrong."""
    count = len(vertices) // 3
    return max(len(indices), count) <= CORNERS_PER_CHUNK or max(indices, default=-1) >= count


def _extract(vertices: Sequence[float], indices: Sequence[int]) -> tuple[list[float], list[int]]:
    """The vertices that these indices use, and the indices renumbered to suit."""
    numbers: dict[int, int] = {}
    renumbered = [numbers.setdefault(index, len(numbers)) for index in indices]
    return [part for index in numbers for part in vertices[3 * index : 3 * index + 3]], renumbered
