"""A round's rows, as bytes in the database. They are in pieces, since a cell holds only 1 GB."""

import hashlib
import secrets

from metrics_core.store import schema
from metrics_core.store.errors import DAMAGED_ROWS, StoreError
from metrics_core.store.transaction import Row, Transaction

_CHUNK_BYTES = 4 * 2**20


def write(db: Transaction, project_id: str, number: int, content: bytes) -> Row:
    """Replace a round's rows. Gives the values that the round's own row must then take."""
    delete(db, project_id, number)
    for position, start in enumerate(range(0, len(content), _CHUNK_BYTES)):
        piece = content[start : start + _CHUNK_BYTES]
        db.insert(schema.chunks, project=project_id, round=number, position=position, content=piece)
    return {"edition": secrets.token_hex(8), "digest": hashlib.sha256(content).hexdigest()}


def read(db: Transaction, round_row: Row) -> bytes:
    pieces = db.each(schema.chunks, project=round_row["project"], round=round_row["number"])
    try:
        content = b"".join(piece["content"] for piece in pieces)
    except TypeError as error:  # damage has changed the type of a cell
        raise StoreError(DAMAGED_ROWS) from error
    if round_row["digest"] != hashlib.sha256(content).hexdigest():
        raise StoreError(DAMAGED_ROWS)
    return content


def delete(db: Transaction, project_id: str, number: int) -> None:
    db.delete(schema.chunks, project=project_id, round=number)
