"""What a stakeholder's link allows: one project, and only the visitor's own entries."""

import base64
import hashlib
import hmac
import sqlite3

from metrics_core.errors import InputError
from metrics_core.scenario import Proposal
from metrics_core.store import meeting, projects
from metrics_core.store.database import transaction
from metrics_core.store.meeting import Meeting
from metrics_core.store.projects import Project
from metrics_core.store.store import Store


class Closed(InputError):
    """The link is wrong, or was revoked."""


def _personal_key(owner: str, link: str) -> str:
    """An owner never leaves the server, so it can sign. The key is good with this link only."""
    signature = hmac.digest(owner.encode(), link.encode(errors="replace"), "sha256")
    return base64.urlsafe_b64encode(signature[:24]).decode()


class Visit:
    """The link is checked inside every transaction, so revoking it also ends visits under way."""

    def __init__(self, store: Store, link: str, secret: str) -> None:
        self._store = store
        self._link = link
        self.owner = hashlib.sha256(secret.encode(errors="replace")).hexdigest()

    @property
    def personal_key(self) -> str:
        """What lets this visitor carry on in another browser, once they have sent something."""
        return _personal_key(self.owner, self._link)

    def carry_on(self, key: str) -> bool:
        """Act from now on as the visitor whose personal key this is, if it is anyone's."""
        with transaction(self._store.home) as db:
            owners = meeting.visitors(db, self._project(db))
        offered = key.encode(errors="replace")
        for owner in owners:
            if hmac.compare_digest(_personal_key(owner, self._link).encode(), offered):
                self.owner = owner
                return True
        return False

    def _project(self, db: sqlite3.Connection) -> Project:
        row = db.execute("SELECT * FROM projects WHERE link = ?", [self._link]).fetchone()
        if row is None:
            raise Closed(
                "This link does not work, or no longer does. Ask the analyst for a new one."
            )
        return projects.from_row(row)

    def project(self) -> Project:
        with transaction(self._store.home) as db:
            return self._project(db)

    def read(self) -> Meeting:
        with transaction(self._store.home) as db:
            return meeting.read(db, self._project(db))

    def propose(self, proposal: Proposal) -> None:
        self._store.check_proposal(self.project(), proposal)
        with transaction(self._store.home, write=True) as db:
            meeting.propose(db, self._project(db), self.owner, proposal)

    def respond(self, motion_id: int, name: str, accepts: bool, comment: str = "") -> None:
        with transaction(self._store.home, write=True) as db:
            meeting.respond(db, self._project(db), self.owner, motion_id, name, accepts, comment)
