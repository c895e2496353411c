"""Text in any usual encoding, as UTF-8."""

import codecs
from itertools import islice

from metrics_core.errors import InputError
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.files.blob import Blob
from metrics_core.notes import Note, Remedy

_USUAL = ["ascii", "utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


def as_utf8(blob: Blob, given: str | None) -> tuple[Blob, list[Note]]:
    # Pieces of plain ASCII need no decoding, and say nothing of the rest.
    telling = (piece for piece in blob.pieces() if b"\0" in piece or not piece.isascii())
    sample = b"".join(islice(telling, 16))
    if not (given or sample):
        return blob, []
    import chardet

    found = chardet.detect(sample, include_encodings=_USUAL, max_bytes=2**24)
    encoding = given or found["encoding"]
    if encoding is None:
        raise not_a_table(blob.name)
    if not given and encoding.lower().startswith(("utf-8", "ascii")):
        return blob, []
    try:
        b"a".decode(encoding, "replace")  # refuses codecs that are not for text
        pieces = codecs.iterdecode(blob.pieces(), encoding, "strict" if given else "replace")
        recoded = Blob.spooled((text.encode() for text in pieces), blob.name)
    except (LookupError, UnicodeError) as error:
        raise InputError(
            f"{quoted(blob.name)} cannot be read as {quoted(encoding)} text. Save it as CSV UTF-8.",
            Remedy("Or name its encoding, such as cp1251 or shift_jis,", "encoding"),
        ) from error
    note = Note(f"The text was read as {encoding}.", code="encoding")
    other = Remedy("If its letters look wrong, name the right encoding", "encoding")
    return recoded, [note if given else Note(note, other)]


def not_a_table(name: str) -> InputError:
    return InputError(
        f"{quoted(name)} is not a table. Choose a CSV, Excel, Parquet or JSON file with one row "
        "for each case and columns for the outcome and the prediction."
    )
