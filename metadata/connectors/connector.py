"""One source's connections, with the time limit, cancel and failures handled alike for every engine."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from importlib import import_module
from itertools import chain, islice
from pathlib import Path

from metadata.catalog import Catalog
from metadata.connectors.failures import Cause, EngineFailure, failure
from metadata.connectors.pool import Pool
from metadata.connectors.session import BATCH_ROWS, ResultColumn, Row, Session
from metadata.connectors.settings import ConnectionSettings
from metadata.connectors.stopping import Cancel, Watch
from metadata.language import gettext as _
from metadata.problems import Code, Problem


@dataclass(frozen=True, slots=True)
class ConnectionReport:
    version: str
    can_write: bool
    warnings: tuple[str, ...]


class Rows:
    """A result that is read once, row by row or through `batches()`. Cells are held by position."""

    def __init__(self, columns: list[ResultColumn], next_batch: Callable[[], list[Row]]) -> None:
        self.columns = tuple(columns)
        self.finished = False
        self._next_batch: Callable[[], list[Row]] | None = next_batch
        self._ahead = self._fetch()

    def batches(self) -> Iterator[list[Row]]:
        while batch := self._ahead or self._fetch():
            self._ahead = []
            yield batch

    def close(self) -> None:
        self._next_batch = None

    def _fetch(self) -> list[Row]:
        if self.finished:
            return []
        # A driver that has failed or been closed yields nothing more, which must not pass for the end.
        next_batch, self._next_batch = self._next_batch, None
        if next_batch is None:
            raise RuntimeError("The rest of this result can no longer be read.")
        batch = next_batch()
        self._next_batch, self.finished = next_batch, len(batch) < BATCH_ROWS
        return batch

    def __iter__(self) -> Iterator[Row]:
        return chain.from_iterable(self.batches())


class Connector:
    """Safe to share between threads. Every failure is a Refusal; one of the engine or its files is an EngineFailure."""

    def __init__(self, settings: ConnectionSettings) -> None:
        self.settings = settings
        # By name, so that only the drivers in use are loaded.
        self._engine: type[Session] = import_module(f"metadata.connectors.engines.{settings.engine}").SESSION
        self._pool = Pool(self._open)

    def test(self, timeout: float = 15) -> ConnectionReport:
        """Raises a Refusal that says what is wrong, if the source cannot be used."""
        with self._session(Watch(timeout, Cancel())) as session:
            warnings = session.warnings(timeout)
            if can_write := session.can_write(timeout):
                warnings.insert(0, _("This account can change data. An account that can only read is safer."))
            return ConnectionReport(session.version, can_write, tuple(warnings))

    def read_catalog(self, timeout: float = 15) -> Catalog:
        with self._session(Watch(timeout, Cancel())) as session:
            return session.read_catalog(timeout)

    def read_views(self, timeout: float = 15) -> dict[str, str]:
        """Each view's SQL, by schema.name. It is empty where the account may not see it."""
        with self._session(Watch(timeout, Cancel())) as session:
            return {f"{schema}.{name}": sql or "" for schema, name, sql in session.fetch(session.views, timeout)}

    def estimate(self, sql: str, timeout: float = 5) -> int | None:
        """How many stored rows the engine expects to read, or None if it does not say. The query is not run."""
        with self._session(Watch(timeout, Cancel())) as session:
            return session.estimate(sql, timeout)

    @contextmanager
    def run(self, sql: str, *, timeout: float, cancel: Cancel | None = None) -> Iterator[Rows]:
        """The time limit lasts until the last row is fetched. Leaving the block before that stops the query."""
        watch = Watch(timeout, cancel or Cancel())

        def next_batch() -> list[Row]:
            with self._translating(watch):
                return list(islice(rows, BATCH_ROWS))

        with self._lease(watch, lambda: result.finished) as session:
            with self._translating(watch):
                columns, rows = session.execute(sql, timeout)
            with closing(Rows(columns, next_batch)) as result:
                yield result

    def close(self) -> None:
        """Closes the idle connections. Later calls open new ones."""
        self._pool.close()

    @contextmanager
    def _session(self, watch: Watch) -> Iterator[Session]:
        with self._lease(watch, lambda: True) as session, self._translating(watch):
            yield session

    @contextmanager
    def _lease(self, watch: Watch, finished: Callable[[], bool]) -> Iterator[Session]:
        """A session goes back to the pool only if it ended cleanly, so no query inherits another's state."""
        watch.check()
        session = self._pool.take()
        with ExitStack() as cleanup:
            cleanup.callback(session.close)
            with watch.over(session.interrupt):
                yield session
            if finished() and not watch.fired:
                cleanup.pop_all()
                self._pool.give_back(session)

    @contextmanager
    def _translating(self, watch: Watch) -> Iterator[None]:
        try:
            yield
        except self._engine.errors as error:
            watch.check()
            # Not chained: a logged traceback would show the engine's text.
            raise failure(self._engine.cause(error), str(error), self.settings) from None
        # An interrupted MySQL function can return as if it had finished.
        watch.check()

    def _open(self) -> Session:
        settings = self.settings
        for file in (settings.path, settings.tls.ca_file, settings.tls.cert_file, settings.tls.key_file):
            if file and not Path(file).is_file():
                message = _("The file {path} does not exist.").format(path=file)
                raise EngineFailure(Problem(Code.SOURCE_UNAVAILABLE, message), message)
        try:
            return self._engine(settings)
        except self._engine.errors as error:
            cause = self._engine.cause(error)
            if cause not in (Cause.SIGN_IN, Cause.NO_DATABASE, Cause.TLS, Cause.LOCKED):
                cause = Cause.BAD_FILE if settings.path else Cause.UNREACHABLE
            raise failure(cause, str(error), settings) from None


def connect(settings: ConnectionSettings) -> Connector:
    """Nothing is opened until it is needed."""
    return Connector(settings)
