"""Cost lines can take their size from any column, which is read from the file when first named."""

from metrics_core.measures import cost_columns
from metrics_core.scenario import Scenario
from pages.ui.session import rereading, state


def on_offer(work: state.Work) -> list[str]:
    spare = rereading.spare_columns(work, "id", "date", "group", "today")
    numeric = [name for name, kind in spare.items() if kind == "number"]
    taken = {*work.predictions.columns.get("segment", ()), work.predictions.columns.get("id")}
    return list(
        dict.fromkeys([*(n for n in cost_columns(work.predictions) if n not in taken), *numeric])
    )


def set_scenario(scenario: Scenario, *, from_panel: bool = False) -> None:
    """As `state.set_scenario`, with the columns that the scenario names."""
    work = state.current()
    assert work
    lacking = [name for name in scenario.columns if name not in cost_columns(work.predictions)]
    if not lacking or work.table is None:
        return state.set_scenario(scenario, from_panel=from_panel)
    rereading.reread(scenario, keep=[*work.predictions.options.get("keep", ()), *lacking])
    if from_panel:
        state.update(key=work.key)  # the panel stays as it is, with its editors open
    return None
