"""Opening a workspace: a home folder with a SQLite database in it."""

import errno
import os
import sqlite3
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TypeVar

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, Executable, Select, create_engine, event
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.orm import Session, sessionmaker

from seedtopics.errors import SeedtopicsError, damaged
from seedtopics.workspace.store.schema import Project

MIGRATIONS = Path(__file__).parent / "migrations"
_FILE = "seedtopics.db"
_REMEDY = "restore it from a backup, or move it away to start with no projects"
_DISK_ERRORS = {"SQLITE_FULL": errno.ENOSPC, "SQLITE_IOERR_SHMSIZE": errno.ENOSPC, "SQLITE_IOERR": errno.EIO}
Row = TypeVar("Row")


class Workspace:
    def __init__(self, home: Path) -> None:
        self.home = home
        home.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(home / "migration.lock"):
            # SQLite would take it for a new one, and the projects would seem to be gone.
            if (path := home / _FILE).is_file() and not path.stat().st_size and any(home.glob("projects/*")):
                raise damaged(path, _REMEDY)
            _migrate(home)
        self.engine = _engine(home, foreign_keys=True)
        self._sessions = sessionmaker(self.engine, expire_on_commit=False)

    def transaction(self) -> AbstractContextManager[Session]:
        return self._sessions.begin()

    def execute(self, statement: Executable) -> None:
        """Carry out one statement in a transaction of its own."""
        with self.transaction() as session:
            session.execute(statement)

    def fetch(self, query: Select[Row]) -> list[Row]:
        """Return a query's rows, read in a transaction of its own."""
        with self.transaction() as session:
            return list(session.scalars(query))

    def project_folder(self, project_id: str) -> Path:
        """Return the folder with all of a project's files, runs and cached data."""
        return self.home / "projects" / project_id

    def cache_folder(self, project_id: str) -> Path:
        return self.project_folder(project_id) / "cache"


def _engine(home: Path, foreign_keys: bool) -> Engine:
    engine = create_engine(URL.create("sqlite", database=str(home / _FILE)), connect_args={"timeout": 30})

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None
        for pragma in ("journal_mode=WAL", "secure_delete=ON", f"foreign_keys={int(foreign_keys)}"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # Transactions are brief, and taking the write lock at once makes check-then-write safe between processes.
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    @event.listens_for(engine, "handle_error")
    def as_our_error(context: ExceptionContext) -> None:
        """Report a full or failing disk in one way, whether it met a file or the database."""
        name = getattr(context.original_exception, "sqlite_errorname", "")
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise damaged(home / _FILE, _REMEDY)
        if number := next((code for prefix, code in _DISK_ERRORS.items() if name.startswith(prefix)), None):
            raise OSError(number, os.strerror(number), engine.url.database)

    return engine


def _migrate(home: Path) -> None:
    # Altering a SQLite table means recreating it, which would cascade if foreign keys were on.
    engine = _engine(home, foreign_keys=False)
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        with engine.begin() as connection:
            config.attributes.update(connection=connection, home=home)
            command.upgrade(config, "head")
    except CommandError as error:
        raise SeedtopicsError(f"The projects in “{home}” were saved by a newer release; upgrade seedtopics.") from error
    finally:
        engine.dispose()


def require_project(session: Session, project_id: str) -> Project:
    project = session.get(Project, project_id)
    if project is None:
        raise SeedtopicsError("This project has been deleted; choose another.")
    return project
