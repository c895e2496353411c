"""Is the other model better?"""

import streamlit as st

from metrics_core.evaluation.across.findings import rival_findings
from metrics_core.evaluation.across.rivals import model_curves
from metrics_core.ingest import could_be_rival, open_table
from metrics_core.present.figures import overlays, ranges
from metrics_core.present.words import comparison
from pages.ui.kit import overlaid, text, widgets
from pages.ui.kit.options import LABELS
from pages.ui.session import needs, project, rereading

QUESTION = "Is the other model better?"

work = needs.work(QUESTION)
report, predictions = work.report, work.predictions
main = predictions.model
role = "score" if main.kind == "score" else "predicted"
rivals = [rival.name for rival in report.rivals]


def choose(names: list[str]) -> None:
    # The second file goes when its column does.
    gone: dict[str, object] = (
        {"rival": None} if work.table and set(names) <= set(work.table.columns) else {}
    )
    if work.table and not names and "models_in" in predictions.options:
        gone |= {"models_in": None, "where": predictions.options["where"]}
    reverse = [name for name in predictions.reversed if name in names] or None
    rereading.reread(None, **{role: [main.name, *names]}, reverse=reverse, **gone)


def turn(names: list[str]) -> None:
    rereading.reread(None, reverse=names or None)


def add_file() -> None:
    if upload := st.session_state[f"rival-{work.key}"]:
        own = [name for name in rivals if name in work.table.columns]
        second = open_table(upload.getvalue(), name=upload.name)
        reverse = [name for name in predictions.reversed if name in own] or None
        rereading.reread(None, rival=second, reverse=reverse, **{role: [main.name, *own]})


kinds = {"class": ("number", "text") if work.table else (), "probabilities": ()}
spare = [
    name
    for name, kind in rereading.spare_columns(work, "amount", "id", "segment").items()
    if kind in kinds.get(main.kind, ("number",))
    and (work.table is None or could_be_rival(work.table, predictions, name))
]
can_add_file = work.table is not None and main.kind != "probabilities"
if rivals:
    with st.spinner("Comparing the models on cases that they were not tuned on…"):
        verdict = comparison.verdict(report)
    text.answer(QUESTION, *verdict)
elif spare or can_add_file:
    text.answer(QUESTION, "Choose another model's column, or add its file, to compare the two.")
else:
    wanted = "each one's predicted class" if main.kind == "probabilities" else "a column for each"
    widgets.empty(
        QUESTION, f"To compare models, load a file that has {wanted}.{rereading.why_absent(work)}"
    )

if stacked := predictions.options.get("models_in"):
    where = predictions.options["where"]
    own = next((one for one in where if one.startswith(f"{stacked}=")), where[0])
    text.say(f"“{main.name}” is from the rows where {own}.", quiet=True)
for warning in predictions.warnings:  # a rival that lacks some cases takes them from every page
    text.notice(warning, "warning", "Check how the file was read")
columns, file = st.columns([3, 1.2], vertical_alignment="bottom")
if spare or can_add_file or (rivals and main.kind != "class"):
    columns.multiselect(
        text.literal(f"Compare “{main.name}” with"),
        list(dict.fromkeys([*rivals, *spare])),
        placeholder="Choose a column" if spare else "No other column looks like a prediction",
        **widgets.bound("rivals", rivals, choose),
    )
if can_add_file:
    file.popover("Add a second file", width="stretch").file_uploader(
        "Another model's predictions, with an id column that both files have",
        key=f"rival-{work.key}",
        on_change=widgets.attempt,
        args=(add_file,),
    )
if work.table is not None:
    text.say("A column that is not listed can be named on the Data page.", quiet=True)
with st.container():
    if predictions.reversed or any(rival.backwards for rival in report.rivals):
        st.multiselect(
            LABELS["reverse"],
            [model.name for model in predictions.models[1:] if model.kind == "score"],
            placeholder="None",
            select_all=False,
            help="Such as a credit score, where low is bad, beside a probability of default.",
            **widgets.bound("reversed", list(predictions.reversed), turn),
        )
rereading.ask(work)
project.offer_columns()

if rivals:
    if gains := ranges.gains(report):
        widgets.chart(gains, f"What each model gains on “{main.name}”, with its 95% range")
    text.table(comparison.table(report), totals_of=report)
    text.findings(rival_findings(report))
    if curves := model_curves(report):
        overlaid.show(curves)
        if len(curves) > overlays.MOST_CURVES:
            text.say(f"The curves are those of the first {overlays.MOST_CURVES}.", quiet=True)
    with widgets.fold("How the models are compared"):
        text.say(*comparison.method(report))
