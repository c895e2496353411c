"""threshold-desk serve"""

import argparse
import os
import runpy
import socket
import sys
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from metrics_core.cli.columns import add_column_flags, load_options
from metrics_core.cli.report import report_of
from metrics_core.cli.scenario import add_scenario_flags, proposals_of, scenario_of, task_of
from metrics_core.cli.source import add_query_flags, has_source, source_of
from metrics_core.errors import InputError
from metrics_core.notes import flag

_FIRST_PORT = 8501


def add_to(commands: Any) -> None:
    about = "Open the app in a browser."
    parser = commands.add_parser("serve", help=about, description=about)
    parser.add_argument("file", metavar="FILE", nargs="?", help="a file to open at the start")
    parser.add_argument("--port", type=int, metavar="N", help="default: the first free from 8501")
    parser.add_argument(
        "--address",
        default="127.0.0.1",
        metavar="A",
        help="where to listen: 127.0.0.1 (default) for this machine, 0.0.0.0 for colleagues too",
    )
    parser.add_argument("--public-url", metavar="URL", help="the address that colleagues will use")
    parser.add_argument(
        "--user-header",
        metavar="NAME",
        help="take each visitor's name from this header, set by a sign-in proxy",
    )
    parser.add_argument(
        "--trusted-proxy",
        metavar="ADDRESS",
        help="where that proxy is, if not on this machine: addresses or networks, with commas",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    add_query_flags(parser)
    add_column_flags(parser)
    add_scenario_flags(parser)
    parser.set_defaults(run=run)


def _app() -> Path:
    """A wheel carries the app inside the package; a checkout has it beside it."""
    package = Path(__file__).resolve().parents[1]
    packed = package / "_app" / "app.py"
    return packed if packed.exists() else package.parent / "app.py"


def free_port(address: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    if wanted is not None and not 0 < wanted < 2**16:
        raise InputError(f"--port must be from 1 to 65535, not {wanted}.")
    for port in [wanted] if wanted else range(_FIRST_PORT, _FIRST_PORT + 50):
        try:
            socket.create_server((address, port), family=family).close()
        except OSError as error:
            reason = os.strerror(code) if (code := error.errno or 0) > 0 else "no such address"
        else:
            return port
    raise InputError(
        f"Cannot listen on {address}, port {port}: {reason}. Choose another --port or --address."
    )


def run(args: argparse.Namespace) -> int:
    from metrics_core.opening import Launch
    from metrics_core.store import Store
    from metrics_core.store.access import checked_public_url
    from metrics_core.store.signing_in import SignIn

    for name in ("user_header", "trusted_proxy"):
        if (given := getattr(args, name)) == "":
            raise InputError(f"{flag(name)} needs a value. Give one, or leave the flag out.")
        if given:
            os.environ[f"THRESHOLD_DESK_{name.upper()}"] = given
    if SignIn.from_environment(args.address).proxies:
        os.environ["FORWARDED_ALLOW_IPS"] = ""  # or uvicorn would hide the proxy's own address
    Store()  # a wrong THRESHOLD_DESK_STORE is reported here
    port = free_port(args.address, args.port)
    scenario = scenario_of(args)
    if has_source(args):
        source = source_of(args, scenario.threshold)
        report_of(args, source)  # bad input is reported here, rather than in a browser
        options = load_options(args)
        if task := task_of(args, scenario):
            options["task"] = task
        Launch(source, options, scenario, tuple(proposals_of(args))).hand_over()
    elif load_options(args) or args.proposal or scenario.to_dict().keys() - {"format"}:
        raise InputError("Column and scenario flags need a file. Name it: serve FILE ...")
    # Streamlit runs in this process, so that ending the command ends the server.
    sys.argv = ["streamlit", "run", str(_app())]
    sys.argv += [f"--server.address={args.address}", f"--server.port={port}"]
    if public_url := args.public_url or os.environ.get("THRESHOLD_DESK_PUBLIC_URL"):
        os.environ["THRESHOLD_DESK_PUBLIC_URL"] = checked_public_url(public_url)
        public = urlsplit(public_url)
        sys.argv += [
            f"--server.baseUrlPath={unquote(public.path).strip('/')}",
            f"--browser.serverAddress={public.hostname}",
        ]
    if args.no_browser:
        sys.argv.append("--server.headless=true")
    runpy.run_module("streamlit", run_name="__main__")
    return 0
