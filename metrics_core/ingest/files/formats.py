"""Which reader a file needs, judged by its content and never by its name."""

import bz2
import gzip
import lzma
import re
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

import pyarrow as pa

from metrics_core.errors import InputError
from metrics_core.ingest import bounds
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.files import typed, workbook
from metrics_core.ingest.files.blob import Blob, pieces_of
from metrics_core.ingest.files.delimited import Delimited
from metrics_core.ingest.files.encoding import as_utf8, not_a_table
from metrics_core.ingest.files.json_files import read_json
from metrics_core.ingest.files.reader import Progress, Reader, Stacked, no_progress

_PACKED: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda file: pa.CompressedInputStream(file, "zstd"),
}
_WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_PART = re.compile(
    r"(?i)(?<![a-z])(?:part|chunk|shard)\W?_?\d|^(?:data[-_]?)?\d{1,12}(?:_\d+)*\.|[-_]\d{5,}\."
)
_STATISTICS = re.compile(
    rb"(?P<sas7bdat>\0{12}\xc2\xea\x81\x60)|(?P<xport>HEADER RECORD\*{7}LIBRARY)"
    rb"|(?P<stata><stata_dta>|[\x6e-\x73][\x01\x02]\x01\0)"
)
_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\{\s*["}]|\[\s*(?:[\[{\]]|"[^"]*"\s*,|\d+\s*,))')


@dataclass(frozen=True)
class Request:
    sheet: str | None = None
    encoding: str | None = None
    progress: Progress = no_progress
    depth: int = 0


def reader_for(blob: Blob, request: Request) -> Reader:
    head = blob.read(0, 512)
    if not head:
        raise InputError(f"{quoted(blob.name)} is empty. Choose a file with a row for each case.")
    if request.depth > 2 or head[257:262] == b"ustar":
        raise InputError(f"{quoted(blob.name)} is an archive. Unpack it and choose the table.")
    inner = replace(request, depth=request.depth + 1)
    for magic, unpack in _PACKED.items():
        if head.startswith(magic):
            request.progress(0, "Unpacking")
            with blob.open() as file, unpack(file) as stream:
                return reader_for(Blob.spooled(pieces_of(stream), blob.name), inner)
    if head.startswith(b"PAR1"):
        from metrics_core.ingest.files.parquet import Parquet  # a text file need not wait for it

        return Parquet(blob)
    if head.startswith((b"ARROW1", b"\xff\xff\xff\xff")):
        return typed.read_arrow(blob)
    if found := _STATISTICS.match(head):
        return typed.read_statistics(blob, found.lastgroup or "")
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        with blob.open() as file, zipfile.ZipFile(file) as archive:
            if _WORKBOOK_MEMBERS.isdisjoint(archive.namelist()):
                return reader_for_files(_members(archive, blob.name, request), blob.name, inner)
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return workbook.read_workbook(blob, request.sheet, request.progress)
    text, notes = as_utf8(blob, request.encoding)
    head = text.read(0, 512)
    if re.match(rb"(?i)%PDF|\s*<(?:!doctype|html|\?xml|table)", head):
        raise not_a_table(blob.name)
    reader = read_json(text) if _JSON.match(head) else Delimited(text)
    reader.notes = (*notes, *reader.notes)
    return reader


def is_data(path: str) -> bool:
    """Not a marker or a checksum, such as Spark's _SUCCESS and .crc files."""
    hidden = any(part[0] in "._" and "=" not in part for part in PurePosixPath(path).parts)
    return not hidden and not path.lower().endswith((".crc", ".md", ".pdf", "/"))


def _members(archive: zipfile.ZipFile, name: str, request: Request) -> list[Blob]:
    members = [member for member in archive.infolist() if is_data(member.filename)]
    check_parts([member.file_size for member in members], name)
    if any(member.flag_bits & 1 for member in members):
        raise InputError(f"{quoted(name)} has a password. Unpack it and choose the table.")
    blobs: list[Blob] = []
    for member in sorted(members, key=lambda member: member.filename):
        request.progress(len(blobs) / len(members), "Unpacking")
        with archive.open(member) as file:
            blobs.append(Blob.spooled(pieces_of(file), member.filename))
    return blobs


def check_parts(sizes: Sequence[int], name: str) -> None:
    bounds.check_size(sum(sizes), quoted(name))
    if len(sizes) > bounds.PARTS:
        raise InputError(
            f"{quoted(name)} holds more than {bounds.PARTS:,} files, which is the limit. "
            "Write the table in fewer parts."
        )


def reader_for_files(blobs: Sequence[Blob], name: str, request: Request) -> Reader:
    """The parts of one table are stacked. Different tables are offered as sheets."""
    blobs = [blob for blob in blobs if blob.size]
    names = [blob.name for blob in blobs]
    if len(blobs) == 1 and not _constants(names[0]):
        return reader_for(blobs[0], request)
    parts = [
        blob
        for blob in blobs
        if _PART.search(PurePosixPath(blob.name).name) or _constants(blob.name)
    ]
    if request.sheet is not None and not parts:
        chosen = workbook.choose_sheet(request.sheet, names)
        reader = reader_for(blobs[names.index(chosen)], replace(request, sheet=None))
        return workbook.pick_table({chosen: reader}, names, "file")
    readers: dict[str, Reader] = {}
    for blob in parts or blobs:
        request.progress(len(readers) / len(blobs), "Opening the parts")
        try:
            readers[blob.name] = reader_for(blob, replace(request, progress=no_progress))
        except InputError:
            if parts:  # without it the table would be incomplete; a stray text file does no harm
                raise
    if not parts:
        readers = workbook.widest(readers)
    if not readers:
        raise InputError(
            f"{quoted(name)} holds no table. Choose a CSV, Excel, Parquet or JSON file."
        )
    alike = len({frozenset(reader.columns) for reader in readers.values()}) == 1
    if parts and not alike:
        raise InputError(
            f"The parts of {quoted(name)} do not all have the same columns. "
            "Keep only the parts of one table together."
        )
    if parts or (
        alike and all(blob.read(0, 4) == b"PAR1" for blob in blobs if blob.name in readers)
    ):
        return Stacked(list(readers.values()), [_constants(path) for path in readers])
    return workbook.pick_table(readers, list(readers), "file")


def _constants(path: str) -> dict[str, str]:
    pairs = (part.split("=", 1) for part in PurePosixPath(path).parts[:-1] if "=" in part)
    return {key: unquote(value).replace("__HIVE_DEFAULT_PARTITION__", "") for key, value in pairs}
