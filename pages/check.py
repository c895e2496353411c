"""Does a recorded decision still hold up?"""

import streamlit as st

from metrics_core.decision.check import Check
from metrics_core.decision.check.history import History, Kept, history_of
from metrics_core.decision.record import Record
from metrics_core.errors import InputError, Question
from metrics_core.glossary import glossary_for
from metrics_core.grid import Grid
from metrics_core.present.exports import checked
from metrics_core.present.figures import checks as figures
from metrics_core.present.words import checks
from metrics_core.present.words.rounds import VERDICTS
from metrics_core.store import Store
from pages.ui.checking import again, controls, keeping, reading
from pages.ui.kit import text, widgets
from pages.ui.session import later

QUESTION = "Does a recorded decision still hold up?"
CHART = "Share caught, workload and cost, against what was promised"


def verdict(subject: str, word: str, said: checks.Said) -> None:
    text.say(subject, quiet=True)
    text.headline(word, f"{said.headline} {said.fact}")
    if said.remedies:
        text.notice("\n".join(said.remedies), "warning", "What to do")


def chart(history: History | None, result: Check | None) -> None:
    """The kept months if there are several, or else this file's own periods, or else its totals."""
    own = result and result.history
    if several := next((h for h in (history, own) if h and len(h.periods) > 1), None):
        widgets.chart(figures.over_time(several), CHART, key="check-history")
    elif result:
        widgets.chart(figures.against_promise(result), CHART, key="check-promise")
    elif history:
        widgets.chart(figures.over_time(history), CHART, key="check-history")


def show_file(result: Check, options: reading.Options, kept: list[Kept]) -> None:
    record = result.record
    text.speak(result.say)
    subject = (
        f"Decision {record.number} of “{record.project}”, on {result.report.predictions.title}"
    )
    verdict(subject, VERDICTS[result.verdict], checks.verdict(result))
    for caution in checks.cautions(result):
        text.notice(controls.on_page(caution), "warning")
    if result.differences:
        text.table(checks.table(result))
    if not result.same_file:
        with st.container(horizontal=True, vertical_alignment="center"):
            if result.has_outcomes:
                again.button(result, options)
            keeping.button(result, kept)


def show_details(result: Check) -> None:
    with widgets.fold("The details"):
        for part in checked.details(result):
            if isinstance(part, Grid):
                text.table(part)
            else:
                text.say(controls.on_page(part))
        text.say(*map(controls.on_page, result.report.predictions.notes), quiet=True)


def show(record: Record, result: Check | None, options: reading.Options) -> None:
    if result:
        keeping.keep_once(result)
    kept = Store().kept_checks(record)
    history = history_of(record, kept) if kept else None
    if result:
        show_file(result, options, kept)
        if (
            history
            and not result.same_file
            and (history.verdict != result.verdict or history.left_out)
        ):
            said = checks.course(history)
            text.notice(f"{said.headline} {said.fact}", "warning", "All the kept checks together")
    elif history:
        subject = f"Decision {record.number} of “{record.project}”, on the checks so far"
        verdict(subject, VERDICTS[history.verdict], checks.course(history))
        if history.failure:
            again.link(record)
    else:
        text.say(
            checks.opening(record),
            "Give a later predictions file. Before its outcomes arrive, the scores alone show the "
            "workload. The record's own file shows whether its figures reproduce.",
        )
    if not (result and result.same_file):
        if history:
            shown = result.report.predictions.sha256 if result else ""
            for caution in checks.kept_cautions(history, [k for k in kept if k.sha256 != shown]):
                text.notice(caution, "warning")
        chart(history, result)
        text.say(checks.saving(history) if history else "", quiet=True)
    if result:
        show_details(result)
    keeping.listing(record, history, kept)


text.question(QUESTION)
left, right = st.columns(2, gap="medium")
# Each part has its place on every run. Emptying the outcome first takes the last verdict away.
asking, outcome, differences = st.container(), st.container(key="check-outcome"), st.container()
place = outcome.empty()
record = file = None
try:
    try:
        with left:
            record = controls.chosen_decision()
    finally:
        file = controls.file_for(record) if record else later.current()
        with right:
            reading.uploader("Predictions file", record)
    text.speak(glossary_for(bool(record and record.agreed.words.automates), record))
    result, options = None, reading.Options()
    if record and file:
        if not reading.has_result("check"):
            with place:
                text.say(f"Checking {file.name}…")
        with differences:
            result, options = controls.checked(record, file, asking)
    with place.container():
        if record:
            show(record, result, options)
        else:
            waiting = f" {file.name} is waiting for it." if file else ""
            text.say(f"Choose a decision, or give its record.{waiting}")
except Question:
    with place:
        text.say("One question about this file first.")
except InputError as error:
    with place:
        what = "file" if record and file else "record"
        title = f"This {what} cannot be used as it is."
        text.notice(controls.on_page(error.note), "error", title)
