"""Solves games one at a time, each in a process of low priority, and remembers them.

That process is this module. It reads its terms from its input and writes the tables to its
output. Any further input makes it rest a moment. It stops when its input closes, so it cannot
outlive the server.
"""

import _thread
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from scorekeeper.game.odds.outlook import Model
from scorekeeper.game.odds.winning import Terms
from scorekeeper.store.solved import SolvedGames, packed, unpacked

log = logging.getLogger(__name__)

NICENESS = 10
"""A tenth of a core that others want. With less, a busy computer would take many minutes."""

_REST_S = 0.02
"""Long enough for a tap. Low priority alone is not enough where two threads share a core."""
_MODELS_IN_MEMORY = 6
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
if sys.platform == "win32":
    _UNOBTRUSIVE = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
else:
    _UNOBTRUSIVE = 0


class NotSolvedYet(Exception):
    pass


class SolverFailed(Exception):
    def __init__(self) -> None:
        super().__init__("The chances of winning could not be worked out. Try again.")


class Solver:
    def __init__(self, kept: SolvedGames) -> None:
        self._kept = kept
        self._jobs: dict[Terms, Future[Model]] = {}
        self._lock, self._one_at_a_time = threading.Lock(), threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False

    def wait_for(self, terms: Terms) -> Model:
        return self._result(terms, self._job(terms))

    def if_ready(self, terms: Terms) -> Model:
        """Starts solving if need be, also after a failure."""
        job = self._job(terms)
        with suppress(SolverFailed):
            if job.done():
                return self._result(terms, job)
        raise NotSolvedYet

    def make_way(self) -> None:
        """Has any solving rest while a tap is answered."""
        with self._lock, suppress(OSError):
            if self._process and self._process.stdin:
                os.write(self._process.stdin.fileno(), b".")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._process:
                self._process.kill()

    def _result(self, terms: Terms, job: Future[Model]) -> Model:
        try:
            return job.result()
        except SolverFailed:
            with self._lock:
                self._jobs.pop(terms, None)
            raise

    def _job(self, terms: Terms) -> Future[Model]:
        with self._lock:
            job = self._jobs.pop(terms, None) or self._begin(terms)
            finished = [each for each, other in self._jobs.items() if other.done()]
            for unused in finished[: 1 - _MODELS_IN_MEMORY]:
                del self._jobs[unused]
            self._jobs[terms] = job
            return job

    def _begin(self, terms: Terms) -> Future[Model]:
        job: Future[Model] = Future()
        if tables := self._kept.load(terms):
            job.set_result(terms.model(tables))
        else:
            threading.Thread(
                target=self._run, args=(terms, job), name="solver", daemon=True
            ).start()
        return job

    def _run(self, terms: Terms, job: Future[Model]) -> None:
        try:
            with self._one_at_a_time:
                content = self._solve_elsewhere(terms)
                model = terms.model(unpacked(content))
                self._kept.save(terms, content)
            job.set_result(model)
        except Exception as error:  # whoever waits must be told, whatever went wrong
            if not self._closed:
                log.warning("A rule set could not be solved: %s", error)
            job.set_exception(SolverFailed())

    def _solve_elsewhere(self, terms: Terms) -> bytes:
        with self._lock:
            if self._closed:
                raise SolverFailed
            self._process = process = subprocess.Popen(
                [sys.executable, "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=Path(__file__).parents[2],
                env=os.environ | _ONE_THREAD,
                creationflags=_UNOBTRUSIVE,
            )
            assert process.stdin and process.stdout
            os.write(process.stdin.fileno(), pickle.dumps(terms))
        with process:
            if sys.platform != "win32":
                os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)
            content = process.stdout.read()
            with self._lock:
                self._process = None
            if process.wait():
                raise subprocess.CalledProcessError(process.returncode, "the solver")
        return content


def _heed_the_server() -> None:
    while os.read(sys.stdin.fileno(), 1024):
        _thread.interrupt_main()
    os._exit(1)


def _main() -> None:
    resting = threading.Lock()

    def rest(*_: object) -> None:
        if resting.acquire(blocking=False):
            time.sleep(_REST_S)
            resting.release()

    signal.signal(signal.SIGINT, rest)  # so Ctrl-C, which is for the server, does no more
    sys.setswitchinterval(0.0002)  # so that the server is heard at once
    terms: Terms = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_heed_the_server, daemon=True).start()
    sys.stdout.buffer.write(packed(terms.solve()))
    sys.stdout.buffer.flush()
    os._exit(0)


if __name__ == "__main__":
    _main()
