"""Bounds on what a connection without the analyst's key can make the server hold."""

import asyncio
import re
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from metrics_core.errors import InputError
from metrics_core.store import Store, Visit

LARGEST_MESSAGE = 128 * 1024  # from a stakeholder: room for the longest proposal and reason
LARGEST_WITHOUT_LINK = 16 * 1024
MOST_ARRIVING = 128  # yet to say what they want: after a restart, a whole meeting at once
MOST_WITHOUT_LINK = 20
_SECONDS_TO_SPEAK = 20
_TOO_BIG, _TRY_LATER = 1009, 1013  # why a websocket is closed
_LINK = re.compile(rb"share=([\w-]{32})")

Room = dict[asyncio.Future[int], None]  # oldest first. Settling a future closes its connection


def _link_in(data: bytes) -> str:
    """A request to run a page holds its query string as plain text, however it is framed."""
    found = _LINK.search(data)
    return found[1].decode() if found else ""


def _works(link: str) -> bool:
    try:
        return bool(link and Visit(Store(), link, "").project())
    except InputError:
        return False


def _enter(room: Room, most: int, leave: asyncio.Future[int]) -> None:
    """The oldest gives way, since turning the newest back would let idlers shut everyone out."""
    room[leave] = None
    while len(room) > most:
        del room[oldest := next(iter(room))]
        oldest.set_result(_TRY_LATER)


class Lobby:
    def __init__(self) -> None:
        self._arriving: Room = {}
        self._without_link: Room = {}

    async def serve(self, app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        leave: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        invited = False

        async def next_message() -> Message | None:
            if invited:
                return await receive()
            coming: asyncio.Future[Any] = asyncio.ensure_future(receive())
            wait = _SECONDS_TO_SPEAK if leave in self._arriving else None
            try:
                await asyncio.wait([coming, leave], timeout=wait, return_when="FIRST_COMPLETED")
                return coming.result() if coming.done() and not leave.done() else None
            finally:
                coming.cancel()

        async def objection(data: bytes) -> int | None:
            nonlocal invited
            if len(data) > LARGEST_MESSAGE:
                return _TOO_BIG
            if invited:
                return None
            invited = await run_in_threadpool(_works, _link_in(data))
            self._arriving.pop(leave, None)
            if invited:
                self._without_link.pop(leave, None)
            elif not leave.done():
                _enter(self._without_link, MOST_WITHOUT_LINK, leave)
            return _TOO_BIG if not invited and len(data) > LARGEST_WITHOUT_LINK else None

        async def receiving() -> Message:
            message = await next_message()
            if message and message["type"] != "websocket.receive":
                return message
            code = await objection(message.get("bytes") or b"") if message else _TRY_LATER
            if message and code is None:
                return message
            await send({"type": "websocket.close", "code": code})
            return {"type": "websocket.disconnect", "code": code}

        _enter(self._arriving, MOST_ARRIVING, leave)
        try:
            await app(scope, receiving, send)
        finally:
            self._arriving.pop(leave, None)
            self._without_link.pop(leave, None)
