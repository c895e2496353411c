"""A file's bytes, in memory or on disk, read a piece at a time."""

from __future__ import annotations

import hashlib
import io
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import pyarrow as pa

from metrics_core.errors import InputError
from metrics_core.ingest import bounds
from metrics_core.ingest.cells.text import quoted

PIECE = 2**20


class Blob:
    def __init__(self, content: bytes | Path, name: str) -> None:
        self.name = name
        self._content = content
        self._stamp = self._current_stamp()
        self.size = self._stamp[0]
        bounds.check_size(self.size, quoted(name))

    @classmethod
    def spooled(cls, pieces: Iterable[bytes], name: str) -> Blob:
        """Unpacked or recoded bytes. Large ones go to a private file that goes with the blob."""
        stream = iter(pieces)
        start = bytearray()
        for piece in stream:
            start += piece
            bounds.check_size(len(start), quoted(name))
            if len(start) > 4 * PIECE:
                break
        else:
            return cls(bytes(start), name)
        with tempfile.NamedTemporaryFile(prefix="threshold-desk-", delete=False) as file:
            path = Path(file.name)
            try:
                file.write(start)
                for piece in stream:
                    bounds.check_size(file.tell() + len(piece), quoted(name))
                    file.write(piece)
            except BaseException:
                file.close()
                path.unlink()
                raise
        blob = cls(path, name)
        weakref.finalize(blob, path.unlink, missing_ok=True)
        return blob

    def _current_stamp(self) -> tuple[int, int]:
        if isinstance(self._content, bytes):
            return len(self._content), 0
        status = self._content.stat()
        return status.st_size, status.st_mtime_ns

    def _unchanged(self) -> bytes | Path:
        if self._current_stamp() != self._stamp:
            raise InputError(f"'{self.name}' has changed since it was opened. Load it again.")
        return self._content

    def open(self) -> IO[bytes]:
        content = self._unchanged()
        return io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")

    def arrow(self) -> pa.NativeFile:
        content = self._unchanged()
        return pa.BufferReader(content) if isinstance(content, bytes) else pa.OSFile(str(content))

    def read(self, start: int, length: int) -> bytes:
        with self.open() as file:
            file.seek(start)
            return file.read(length)

    def pieces(self) -> Iterator[bytes]:
        with self.open() as file:
            yield from pieces_of(file)

    def sha256(self) -> str:
        with self.open() as file:
            return str(hashlib.file_digest(file, "sha256").hexdigest())  # type: ignore[call-overload]


def pieces_of(file: IO[bytes] | io.BufferedIOBase) -> Iterator[bytes]:
    while piece := file.read(PIECE):
        yield piece


def runs_of(file: IO[bytes], end: bytes, grow_to: int = PIECE) -> Iterator[bytes]:
    """Pieces that stop at the end of a row, unless that is longer than a line may be."""
    rest, size = b"", PIECE // 8
    while piece := file.read(size):
        run, found, rest = (rest + piece).rpartition(end)
        if found:
            yield run + found
        if len(rest) > bounds.LINE_BYTES:
            yield rest
            rest = b""
        size = min(2 * size, grow_to)
    if rest.strip():
        yield rest
