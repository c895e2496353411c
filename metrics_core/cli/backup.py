"""threshold-desk backup"""

import argparse
from pathlib import Path
from typing import Any

from metrics_core.cli.output import tell


def add_to(commands: Any) -> None:
    about = "Copy the saved projects to a new folder. The app can go on running."
    parser = commands.add_parser("backup", help=about, description=about)
    parser.add_argument("folder", metavar="FOLDER", help="a new or empty folder")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from metrics_core.store import home_folder
    from metrics_core.store.backup import back_up

    count = len(back_up(home := home_folder(), target := Path(args.folder).expanduser()))
    tell(f"Backed up {count:,} project{'s' * (count != 1)} to {target}, and checked the copy.")
    tell(f"To restore, stop the app and put that folder in place of {home}.")
    return 0
