"""The store's tables. To change them, append a migration; a released one is never edited."""

APPLICATION_ID = int.from_bytes(b"ThDk")

# MIGRATIONS[n] takes a store from version n to version n + 1.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE projects (
            id TEXT PRIMARY KEY,
            name TEXT NOT NULL,
            question TEXT NOT NULL,
            scenario TEXT NOT NULL,
            dataset TEXT NOT NULL,
            link TEXT UNIQUE,
            revision INTEGER NOT NULL DEFAULT 1,
            activity INTEGER NOT NULL DEFAULT 0,
            saved_at TEXT NOT NULL
        )""",
        """CREATE TABLE proposals (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
            owner TEXT NOT NULL,
            name TEXT NOT NULL,
            reason TEXT NOT NULL,
            changes TEXT NOT NULL,
            set_aside INTEGER NOT NULL DEFAULT 0,
            at TEXT NOT NULL,
            UNIQUE (project, owner)
        )""",
        """CREATE TABLE motions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
            evidence TEXT NOT NULL,
            at TEXT NOT NULL
        )""",
        """CREATE TABLE responses (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            motion INTEGER NOT NULL REFERENCES motions ON DELETE CASCADE,
            owner TEXT NOT NULL,
            name TEXT NOT NULL,
            accepts INTEGER NOT NULL,
            comment TEXT NOT NULL,
            at TEXT NOT NULL,
            UNIQUE (motion, owner)
        )""",
        """CREATE TABLE decisions (
            project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
            number INTEGER NOT NULL,
            motion INTEGER NOT NULL UNIQUE,
            record TEXT NOT NULL,
            PRIMARY KEY (project, number)
        )""",
        """CREATE TRIGGER decisions_never_change BEFORE UPDATE ON decisions
        BEGIN SELECT RAISE(ABORT, 'a decision record never changes'); END""",
    ),
    (
        # The scenario and question that a project already has are its published ones.
        "ALTER TABLE projects ADD COLUMN draft TEXT",
        "ALTER TABLE proposals ADD COLUMN sent TEXT NOT NULL DEFAULT '[]'",
        "ALTER TABLE proposals ADD COLUMN starting TEXT NOT NULL DEFAULT '{}'",
        """UPDATE proposals SET sent = changes,
            starting = (SELECT scenario FROM projects WHERE projects.id = project)""",
        "ALTER TABLE motions ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE responses ADD COLUMN ruling TEXT NOT NULL DEFAULT 'counts'",
        "ALTER TABLE responses ADD COLUMN trail TEXT NOT NULL DEFAULT '[]'",
        """CREATE TABLE checks (
            decision TEXT NOT NULL,
            file TEXT NOT NULL,
            project TEXT REFERENCES projects ON DELETE CASCADE,
            totals TEXT NOT NULL,
            UNIQUE (decision, file)
        )""",
    ),
    (
        # seals.py fills these in.
        *(
            f"ALTER TABLE {table} ADD COLUMN seal TEXT"
            for table in ("projects", "proposals", "motions", "responses", "decisions", "checks")
        ),
        "DROP TRIGGER decisions_never_change",
        """CREATE TRIGGER decisions_never_change
        BEFORE UPDATE OF project, number, motion, record ON decisions
        BEGIN SELECT RAISE(ABORT, 'a decision record never changes'); END""",
    ),
)
