"""threshold-desk backup, and threshold-desk restore"""

import argparse
from pathlib import Path
from typing import Any

from metrics_core.cli.output import tell
from metrics_core.formats import counted


def add_to(commands: Any) -> None:
    about = "Copy the saved projects to a new folder. The app can go on running."
    parser = commands.add_parser("backup", help=about, description=about)
    parser.add_argument("folder", metavar="FOLDER", help="a new or empty folder")
    parser.set_defaults(run=run_backup)

    about = "Put the projects of a backup, or of any data folder, into the store in use."
    parser = commands.add_parser("restore", help=about, description=about)
    parser.add_argument("folder", metavar="FOLDER", help="it is left as it is")
    parser.set_defaults(run=run_restore)


def run_backup(args: argparse.Namespace) -> int:
    from metrics_core.store import Store
    from metrics_core.store.backup import back_up

    target = Path(args.folder).expanduser()
    saved = counted(len(back_up(Store(), target)), "project", "projects")
    tell(f"Backed up {saved} to {target}, and checked the copy.")
    tell(f"To bring it back, run: threshold-desk restore {target}")
    return 0


def run_restore(args: argparse.Namespace) -> int:
    from metrics_core.store import Store
    from metrics_core.store.backup import restore

    source = Path(args.folder).expanduser()
    restored = counted(len(restore(source, Store())), "project", "projects")
    tell(f"Restored {restored} from {source}. If the app is running, restart it.")
    return 0
