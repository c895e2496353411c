"""One self-contained HTML page from a template. Its own policy forbids it any network."""

import base64
import hashlib
import json
from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files
from typing import Any

from metrics_core.glossary import USUAL, Glossary
from metrics_core.present.outcomes import MAIN, OUTCOMES
from metrics_core.present.words.tables import as_html, cell_html


def asset(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text("utf-8")


@lru_cache(4)
def _environment(say: Glossary) -> Any:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # Markup is a script, a style or the output of a macro, and stays as it is.
        finalize=lambda value: value if hasattr(value, "__html__") else say(value),
    )
    environment.globals.update(
        as_html=lambda text: as_html(say(text)), cell_html=lambda text: cell_html(say(text))
    )
    return environment


def _permit(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def render(
    template: str,
    *,
    scripts: Sequence[str] = (),
    styles: Sequence[str] = (),
    data: Any = None,
    say: Glossary = USUAL,
    **values: Any,
) -> str:
    """`scripts` and `styles` are the project's own. Users' text goes in `data` or `values`."""
    # A browser hashes a script after it has normalised the line ends.
    scripts = [script.replace("\r\n", "\n") for script in scripts]
    allowed = " ".join(map(_permit, scripts)) or "'none'"
    colours = {"main": MAIN} | {cell: outcome.colour for cell, outcome in OUTCOMES.items()}
    packed = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return (
        _environment(say)
        .get_template(template)
        .render(
            policy=f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; "
            "img-src data:; base-uri 'none'; form-action 'none'",
            scripts=scripts,
            styles=[asset("page.css"), *styles],
            colours=colours,
            data=None if data is None else packed.replace("<", "\\u003c"),
            **values,
        )
    )
