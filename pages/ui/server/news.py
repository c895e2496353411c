"""Keeping an open page up with what other people do.

Even an empty rerun costs half as much as pricing a move, so a page asks over plain HTTP whether
there is anything for it, and is rerun only if there is.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from threading import Condition
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from cachetools import TTLCache, cached
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import Response

from metrics_core.errors import InputError
from metrics_core.store import Project, Store

PATH = "/_news"
_SCRIPT = """
export default function ({ data, setTriggerValue }) {
  const address = location.pathname.replace(/\\/$/, "") + data.path;
  const timer = setInterval(async () => {
    const reply = await fetch(address, { headers: { Watch: data.token } }).catch(() => null);
    if (reply?.status === 200 || reply?.status === 205) dispatchEvent(new Event("desk-news"));
    if (reply?.status === 200) setTriggerValue("news", true);
    if (reply?.status === 205) dispatchEvent(new Event("desk-session-gone"));
  }, 2000);
  clearInterval(window.newsTimer);
  window.newsTimer = timer;
  return () => clearInterval(timer);
}
"""


_lately: TTLCache[str, Any] = TTLCache(64, ttl=0.5)
_reading = Condition()


@cached(_lately, key=lambda watch: watch.topic, condition=_reading)
def _latest(watch: "Watch") -> Any:
    """A hundred pages that watch the same thing share one reading of it."""
    return watch.read()


@dataclass(eq=False)
class Watch:
    """A page that was drawn from `seen`, and how to `read` the same thing afresh."""

    topic: str
    read: Callable[[], Any]
    seen: Any
    whole: Callable[[Any], object]  # what the page depends on,
    part: Callable[[Any], object] = lambda _: None  # and what can be redrawn by itself

    def __post_init__(self) -> None:
        with _reading:
            _lately.pop(self.topic, None)  # it may be older than `seen`

    def _differs(self, *aspects: Callable[[Any], object]) -> bool:
        try:
            now = _latest(self)
        except InputError:  # what can no longer be read has changed too
            return True
        return now is not self.seen and any(aspect(now) != aspect(self.seen) for aspect in aspects)

    def is_stale(self) -> bool:
        return self._differs(self.whole)

    def has_news(self) -> bool:
        return self._differs(self.whole, self.part)


_watches: WeakValueDictionary[str, Watch] = WeakValueDictionary()  # each lasts as its session does


async def answer(request: HTTPConnection) -> Response:
    """200 if there is news, 204 if not, and 205 if the page's session has gone."""
    status = 205
    if watch := _watches.get(request.headers.get("watch", "")):
        status = 200 if await run_in_threadpool(watch.has_news) else 204
    return Response(status_code=status, headers={"Cache-Control": "no-store"})


def mount(watch: Watch, draw: Callable[[Any], object] | None = None) -> None:
    """Rerun the page when it is stale. If only its `part` has changed, `draw` that again."""
    token = st.session_state.setdefault("news-token", secrets.token_urlsafe(16))
    st.session_state["watch"] = _watches[token] = watch

    @st.fragment
    def poll() -> None:
        try:
            now = watch.read()
        except InputError:
            st.rerun()
        if watch.whole(now) != watch.whole(watch.seen):
            st.rerun()
        watch.seen = now
        with st.container(gap=None):
            st.components.v2.component("news", js=_SCRIPT)(
                key="news", data={"path": PATH, "token": token}, on_news_change=lambda: None
            )
            if draw:
                draw(now)

    poll()


def follow(seen: Project) -> None:
    mount(Watch(seen.id, lambda: Store().project(seen.id), seen, lambda project: project.activity))
