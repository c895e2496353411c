"""The bar that says how the analyst's draft differs from what stakeholders see."""

import streamlit as st

from metrics_core.decision.meeting.publishing import Overlap, has_begun, overlaps
from metrics_core.errors import InputError
from metrics_core.present.words import changes
from metrics_core.store import Project, Store, Terms
from pages.ui.kit import text
from pages.ui.kit.panel import latest_edits
from pages.ui.session import project, state


def _key(overlap: Overlap) -> str:
    return f"same-{overlap.pair}-{overlap.likely}"


def _press(action: str) -> None:
    st.session_state["draft-action"] = action


def wanted() -> tuple[str, Terms] | None:
    """The button that was pressed, and the terms that were on screen.

    It is acted on in the run and not in its callback, which can come before that of the last edit.
    """
    action, work = st.session_state.pop("draft-action", None), state.current()
    return (action, project.on_screen()) if action and work and work.project else None


def carry_out(action: str, seen: Terms) -> None:
    store, work = Store(), st.session_state["work"]
    saved, typed = work.project, latest_edits(f"panel-{work.key}")
    if action == "discard":
        project.save_draft(saved.published, seen)
        state.update(revision=st.session_state["work"].revision + 1)  # also what was only typed
        return
    # The draft holds the figure from before that edit, which is not what was meant.
    if (
        isinstance(typed, dict)
        and typed.get("unreadable")
        and typed.get("revision") == work.revision
    ):
        raise InputError("One of the costs is not a number, so nothing was published. Correct it.")
    asked = overlaps(store.meeting_of(saved.id), seen.scenario)
    same = [
        overlap.pair for overlap in asked if st.session_state.get(_key(overlap), overlap.likely)
    ]
    state.update(project=store.publish(saved.id, seen, same))
    if action == "share":
        state.update(project=store.set_shared(saved.id, True))


def share_button() -> None:
    st.button("Make the link", type="primary", on_click=_press, args=("share",))


def bar(saved: Project, *, always: bool) -> None:
    """On the page with the sliders it is `always` there, so that the first change moves nothing."""
    if not (saved.draft or always):
        return
    meeting, words = Store().meeting_of(saved.id), st.session_state["work"].scenario.words
    if not (saved.draft or has_begun(meeting)):
        return
    said = "These are the published figures. What you try here is private until you publish it."
    if saved.draft:
        found = changes.differences(saved.published, saved.draft, words)
        said = " ".join(["Your draft, which only you see.", *found])
    with st.container(border=True, key="draft-bar"):
        with st.container(horizontal=True, vertical_alignment="top"):
            for label, kind in (("Publish", "primary"), ("Discard", "secondary")):
                st.button(
                    label,
                    key=f"draft-{label}",
                    type=kind,  # type: ignore[arg-type]
                    on_click=_press,
                    args=(label.lower(),),
                )
            text.say(said)
        for overlap in overlaps(meeting, saved.working.scenario):
            label = text.literal(changes.same_cost(overlap, words))
            st.checkbox(label, overlap.likely, key=_key(overlap))
