"""Keeping a check with its decision, and the list of those that are kept."""

import streamlit as st

from metrics_core.decision.check import Check
from metrics_core.decision.check.history import History, Kept
from metrics_core.decision.record import Record
from metrics_core.present.words import checks
from metrics_core.store import Store, StoreError
from pages.ui.checking import reading
from pages.ui.kit import text, widgets
from pages.ui.server import gate


def _keep(result: Check) -> None:
    gate.claim()
    Store().keep_check(result.record, result.to_keep())


def keep_once(result: Check) -> None:
    """A project must know that its rule has failed, so its checks are kept without being asked."""

    def keep() -> Check:
        _keep(result)
        return result  # held, so that no later check can have its id

    if not result.same_file and Store().holder_of(result.record):
        try:
            reading.latest("kept", id(result), keep)  # only once, so that it can be removed
        except StoreError as error:
            text.notice(error.note, "error", "This check has not been kept")


def button(result: Check, kept: list[Kept]) -> None:
    sha256 = result.report.predictions.sha256
    if any(entry.sha256 == sha256 for entry in kept):
        removing = (Store().set_check_removed, result.record, sha256, True)
        st.button("Remove this check", on_click=widgets.attempt, args=removing)
        text.say(f"Its totals are kept with decision {result.record.number}.", quiet=True)
    else:
        st.button("Keep this check", on_click=widgets.attempt, args=(_keep, result))
        text.say("Only totals are stored.", quiet=True)


def listing(record: Record, history: History | None, kept: list[Kept]) -> None:
    store = Store()
    removed = store.kept_checks(record, removed=True)
    if not (kept or removed):
        return
    with widgets.fold("Each kept check"):
        if history:
            text.table(checks.periods_table(history))
        with st.container(horizontal=True):
            for verb, entries, is_removed in (("Remove", kept, True), ("Put back", removed, False)):
                for entry in entries:
                    st.button(
                        text.literal(f"{verb} {entry.name}"),
                        key=f"check-{verb}-{entry.sha256}",
                        on_click=widgets.attempt,
                        args=(store.set_check_removed, record, entry.sha256, is_removed),
                    )
