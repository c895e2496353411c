"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from pathlib import Path

from metrics_core.errors import InputError


def write_whole(path: str | Path, content: bytes) -> None:
    """A failure leaves no partial file, and an existing file as it was."""
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe or device cannot be replaced
            Path(path).write_bytes(content)
            return
        target = Path(path).resolve()
        draft = target.with_name(f".{secrets.token_hex(8)}.part")
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Choose a file in a folder that exists and "
            "has room."
        ) from None
