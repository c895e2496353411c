"""What a stakeholder's link allows: one project, and only the visitor's own entries."""

import base64
import hashlib
import hmac
from dataclasses import replace
from threading import Condition

from cachetools import LRUCache, cached

from metrics_core.decision.meeting.meeting import SIGNED_IN, Meeting
from metrics_core.decision.meeting.project import Project
from metrics_core.errors import InputError
from metrics_core.scenario import Proposal
from metrics_core.store import meeting, projects, schema
from metrics_core.store.database import Database
from metrics_core.store.store import Store
from metrics_core.store.transaction import Row, Transaction


class Closed(InputError):
    """The link is wrong, or was revoked."""


def _personal_key(owner: str, link: str) -> str:
    """An owner never leaves the server, so it can sign. The key is good with this link only."""
    signature = hmac.digest(owner.encode(), link.encode(errors="replace"), "sha256")
    return base64.urlsafe_b64encode(signature[:24]).decode()


@cached(LRUCache(8), key=lambda database, _, row: (database, *row.values()), condition=Condition())
def _meeting(database: Database, db: Transaction, row: Row) -> Meeting:
    """Any change alters the project's row, so until then all visitors share one reading."""
    return meeting.read(db, replace(projects.from_row(db, row), draft=None))


class Visit:
    """The link is checked inside every transaction, so revoking it also ends visits under way."""

    def __init__(self, store: Store, link: str, secret: str, *, user: str = "") -> None:
        """A `user` has signed in: they are one person in any browser, and that is their name."""
        self._store, self._link, self.user = store, link, user
        browser = hashlib.sha256(secret.encode(errors="replace")).hexdigest()
        self.owner = SIGNED_IN + user if user else browser

    @property
    def personal_key(self) -> str:
        """What lets this visitor carry on in another browser, once they have sent something."""
        return _personal_key(self.owner, self._link)

    def carry_on(self, key: str) -> bool:
        """Act from now on as the visitor whose personal key this is, if it is anyone's."""
        with self._store.database.transaction() as db:
            owners = set() if self.user else meeting.visitors(db, self._project(db))
        offered = key.encode(errors="replace")
        for owner in owners:
            if hmac.compare_digest(_personal_key(owner, self._link).encode(), offered):
                self.owner = owner
                return True
        return False

    def _row(self, db: Transaction) -> Row:
        row = db.last(schema.projects, link=self._link) if self._link else None
        if row is None:
            raise Closed(
                "This link does not work, or no longer does. Ask the analyst for a new one."
            )
        return row

    def _project(self, db: Transaction) -> Project:
        return replace(projects.from_row(db, self._row(db)), draft=None)

    def project(self) -> Project:
        with self._store.database.transaction() as db:
            return self._project(db)

    def read(self) -> Meeting:
        with self._store.database.transaction() as db:
            return _meeting(self._store.database, db, self._row(db))

    def propose(self, proposal: Proposal) -> None:
        proposal = replace(proposal, name=self.user or proposal.name)
        self._store.check_proposal(self.project(), proposal)
        with self._store.database.transaction(write=True) as db:
            meeting.propose(db, self._project(db), self.owner, proposal)

    def withdraw_proposal(self) -> None:
        with self._store.database.transaction(write=True) as db:
            meeting.withdraw_proposal(db, self._project(db), self.owner)

    def confirm(self) -> None:
        """Say that one's figures from an earlier round still hold."""
        with self._store.database.transaction(write=True) as db:
            project = self._project(db)
            if entry := meeting.read(db, project).proposal_of(self.owner):
                meeting.propose(db, project, self.owner, entry.proposal)

    def respond(self, motion_id: int, name: str, accepts: bool, comment: str = "") -> None:
        name = self.user or name
        with self._store.database.transaction(write=True) as db:
            meeting.respond(db, self._project(db), self.owner, motion_id, name, accepts, comment)
