"""Keeping a check with its decision, and what the kept checks show."""

import streamlit as st

from metrics_core.decision.check import Check
from metrics_core.decision.check.history import history_of
from metrics_core.decision.record import Record
from metrics_core.errors import InputError
from metrics_core.present.figures.checks import over_time
from metrics_core.present.words import checks
from metrics_core.store import Store
from pages.ui.kit import text, widgets
from pages.ui.server import gate

CHART = "Share caught, workload and cost, against what was promised"


def verdict(question: str, said: checks.Said) -> None:
    text.answer(question, said.headline, said.fact)
    for n, remedy in enumerate(said.remedies):
        text.notice(remedy, "warning" if n else "error", "" if n else "What to do")


def offer(result: Check) -> None:
    if result.same_file:
        return

    def keep() -> None:
        gate.claim()
        Store().keep_check(result.record, result.to_keep())
        st.session_state["done"] = "The check is kept with its decision."

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Keep this check", type="primary", on_click=widgets.attempt, args=(keep,))
        text.say("Only totals are stored. Keeping the same file again replaces them.", quiet=True)


def history(record: Record, question: str = "") -> bool:
    """Whether there is one. With a `question`, it is the page's answer."""
    try:
        kept = Store().kept_checks(record)
    except InputError as error:
        text.notice(error.note, "error")
        return False
    if not kept:
        return False
    found = history_of(record, kept)
    said = checks.course(found)
    if question:
        verdict(question, said)
    else:
        text.heading("The checks kept so far")
        text.say(" ".join([said.headline, said.fact, *said.remedies]))
    for caution in checks.kept_cautions(found, kept):
        text.notice(caution, "warning")
    text.say(f"{checks.opening(record)} {checks.saving(found)}")
    widgets.chart(over_time(found), CHART, key="check-history")
    with widgets.fold("Each kept check"):
        text.table(checks.periods_table(found))
        for entry in kept:
            st.button(
                text.literal(f"Remove {entry.name}"),
                key=f"check-remove-{entry.sha256}",
                on_click=widgets.attempt,
                args=(Store().set_check_removed, record, entry.sha256, True),
            )
    return True
