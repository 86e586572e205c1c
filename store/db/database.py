"""The SQLite file: connections, transactions, migrations and what its failures mean."""

import os
import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from pathlib import Path

import sqlite_utils

from store.db.files import beside, locked, written_whole
from store.db.schema import MIGRATIONS
from store.model.chores import Chore
from store.model.errors import DatabaseError

APPLICATION_ID = int.from_bytes(b"RELB")
BUSY_SECONDS = 15.0
_SMALLEST_PAGE_BYTES = 512

_ADVICE = {
    sqlite3.SQLITE_BUSY: (
        "is locked by another program. Nothing was changed; try again when that has finished"
    ),
    sqlite3.SQLITE_FULL: (
        "cannot grow because the disk is full. Nothing stored was lost; free some space"
    ),
    sqlite3.SQLITE_IOERR: (
        "could not be read or written. Nothing stored was lost; check the disk and its free space"
    ),
    sqlite3.SQLITE_CORRUPT: "is damaged. Move it aside and restore a copy made by `relbot backup`",
    sqlite3.SQLITE_NOTADB: (
        "is damaged, or not a database. Check RELBOT_DB, or restore a copy from `relbot backup`"
    ),
    sqlite3.SQLITE_READONLY: "is read-only for this user. Run relbot as the user that owns it",
    sqlite3.SQLITE_CANTOPEN: (
        "cannot be opened. Check RELBOT_DB, and run relbot as the user that owns it"
    ),
}


class _ThreadConnection:
    """Closes its connection as soon as its thread has ended, or the Database is gone.

    A connection refers to itself, so otherwise only the cycle collector would close it,
    and after a `gc.freeze()` not even that.
    """

    def __init__(self, path: Path) -> None:
        # Only one thread uses it, but another may be the one to close it.
        connection = sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False)
        closer = weakref.finalize(self, connection.close)
        closer.atexit = False  # a daemon thread may still be using it then
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")
        self.db = sqlite_utils.Database(connection, execute_plugins=False)


class Database:
    """One database file, with a connection for each thread that uses it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        try:
            if not path.exists():
                self._create()
        except OSError as error:
            raise DatabaseError(
                f"The database {path} cannot be created: {error.strerror}."
            ) from error
        self._migrate()
        if self.is_pending(Chore.ERASE_DELETED):
            # It needs spare disk space and a quiet moment.
            # Without them, the next start tries again.
            with suppress(DatabaseError):
                self.erase_deleted()

    def reading(self) -> AbstractContextManager[sqlite_utils.Database]:
        """One consistent snapshot. Nothing within it may write, as it would not hold the lock."""
        return self._joined_or_begun("BEGIN")

    def writing(self) -> AbstractContextManager[sqlite_utils.Database]:
        """All or nothing.

        The lock is taken first: a deferred read-then-write fails at once under contention.
        """
        return self._joined_or_begun("BEGIN IMMEDIATE")

    def loading(self, on_wait: Callable[[], None] | None = None) -> AbstractContextManager[None]:
        """The lock that lets one sync or ingest run at a time. It holds up no reader or writer."""
        return locked(beside(self.path, ".loading.lock"), on_wait)

    def backup(self, target: Path) -> None:
        """Write a checked copy, readable by its owner alone, while others go on using this one."""
        if os.path.lexists(target):
            raise DatabaseError(f"The backup cannot be written to {target}: that file exists.")
        self.check()
        try:
            with (
                written_whole(target) as draft,
                _explained(target),
                closing(sqlite3.connect(draft)) as copy,
            ):
                self._connection().conn.backup(copy)
                # Slower than `check`, but it also compares each index with its table.
                self._check(copy, "integrity_check")
                copy.execute("VACUUM")  # leaves out the free pages, and whatever they held
        except OSError as error:
            raise DatabaseError(
                f"The backup cannot be written to {target}: {error.strerror}."
            ) from error

    def check(self) -> None:
        """Read every page, and raise if one is damaged."""
        with self.reading() as db:
            self._check(db.conn, "quick_check")

    def erase_deleted(self) -> None:
        """Rewrite the file and empty its log, so that neither holds a trace of deleted rows."""
        with _explained(self.path):
            db = self._connection()
            db.execute("VACUUM")
            is_busy = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        if not is_busy:
            self.mark_done(Chore.ERASE_DELETED)

    def is_pending(self, chore: Chore) -> bool:
        with self.reading() as db:
            return db.table("chores").count_where("chore = ?", [chore]) > 0

    def mark_done(self, chore: Chore) -> None:
        with self.writing() as db:
            db.table("chores").delete_where("chore = ?", [chore])

    def _check(self, connection: sqlite3.Connection, pragma: str) -> None:
        if connection.execute(f"PRAGMA {pragma}").fetchone()[0] != "ok":
            raise DatabaseError(f"The database {self.path} {_ADVICE[sqlite3.SQLITE_CORRUPT]}.")

    def _joined_or_begun(self, begin: str) -> AbstractContextManager[sqlite_utils.Database]:
        held: _ThreadConnection | None = getattr(self._local, "connection", None)
        if held and held.db.conn.in_transaction:
            return nullcontext(held.db)
        return self._transaction(begin)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite_utils.Database]:
        with _explained(self.path):
            db = self._connection()
            db.execute(begin)
            try:
                yield db
                db.commit()
            finally:
                db.rollback()

    def _connection(self) -> sqlite_utils.Database:
        held: _ThreadConnection | None = getattr(self._local, "connection", None)
        if held is None:
            self._refuse_emptied_file()
            held = self._local.connection = _ThreadConnection(self.path)
        return held.db

    def _create(self) -> None:
        """The file gets its name only once it has a header, so an empty one is always damage."""
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = self.path.resolve()
        with self.loading(), _explained(self.path):
            if path.exists():
                return  # another process has just made it
            # SQLite would replay the log of a database that was moved away into this one.
            for suffix in ("-wal", "-shm"):
                beside(path, suffix).unlink(missing_ok=True)
            with written_whole(path) as draft, closing(sqlite3.connect(draft)) as connection:
                connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                connection.execute("PRAGMA journal_mode = WAL")

    def _refuse_emptied_file(self) -> None:
        """SQLite would take it for a new database, and delete its log."""
        try:
            status = self.path.stat()
        except OSError as error:
            raise DatabaseError(
                f"The database {self.path} {_ADVICE[sqlite3.SQLITE_CANTOPEN]}."
            ) from error
        if self.path.is_file() and status.st_size < _SMALLEST_PAGE_BYTES:
            raise DatabaseError(
                f"The database {self.path} is damaged: "
                f"it is empty or cut short, at {status.st_size} bytes. "
                "Restore a copy made by `relbot backup`, or delete the file to start with nothing."
            )

    def _migrate(self) -> None:
        with self.reading() as db:
            if self._format(db) == len(MIGRATIONS):
                return
        with _explained(self.path):
            self._connection().enable_wal()
        with self.writing() as db:
            # Asked again under the lock, since another process may have just done it.
            for migration in MIGRATIONS[self._format(db) :]:
                migration(db)
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _format(self, db: sqlite_utils.Database) -> int:
        if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID and db.table_names():
            raise DatabaseError(
                f"The database {self.path} belongs to another program. Set RELBOT_DB to a new file."
            )
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise DatabaseError(
                f"The database {self.path} is from a newer relbot "
                f"(format {version}; this one reads up to {len(MIGRATIONS)}). Upgrade relbot."
            )
        return version


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        # The low byte is the primary result code. Errors raised by the module itself have none.
        if advice := _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise DatabaseError(f"The database {path} {advice}.") from error
        raise
