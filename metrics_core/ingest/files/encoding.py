"""Text in any usual encoding, as UTF-8."""

import codecs
from collections.abc import Iterator

from metrics_core.errors import InputError
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.files.blob import Blob

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_TEXT_BYTES = bytes([9, 10, 12, 13, 26, *range(32, 256)])


def as_utf8(blob: Blob, encoding: str | None) -> tuple[Blob, list[str]]:
    head = blob.read(0, 4096)
    encoding = encoding or _wide_encoding(head)
    if encoding is None:
        if len(head.translate(None, _TEXT_BYTES)) > max(2, len(head) // 50) or head.startswith(
            b"%PDF"
        ):
            raise not_a_table(blob.name)
        if _is_utf8(blob):
            return blob, []
        note = (
            "The text is not UTF-8 and was read as Windows-1252. If its letters look wrong, "
            "name the right one with --encoding."
        )
        return Blob.spooled(_recoded(blob, "cp1252", "replace"), blob.name), [note]
    try:
        b"a".decode(encoding, "replace")  # refuses codecs that are not for text
        recoded = Blob.spooled(_recoded(blob, encoding, "strict"), blob.name)
    except (LookupError, UnicodeError) as error:
        raise InputError(
            f"{quoted(blob.name)} cannot be read as {quoted(encoding)} text. Save it as CSV UTF-8, "
            "or name its encoding with --encoding, such as cp1251 or shift_jis."
        ) from error
    return recoded, [f"The text was read as {encoding.upper()}."]


def not_a_table(name: str) -> InputError:
    return InputError(
        f"{quoted(name)} is not a table. Choose a CSV, Excel, Parquet or JSON file with one row "
        "for each case and columns for the outcome and the prediction."
    )


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 50:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _is_utf8(blob: Blob) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for piece in blob.pieces():
            if not piece.isascii() or decoder.getstate()[0]:
                decoder.decode(piece)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return False
    return True


def _recoded(blob: Blob, encoding: str, errors: str) -> Iterator[bytes]:
    return (text.encode() for text in codecs.iterdecode(blob.pieces(), encoding, errors))
