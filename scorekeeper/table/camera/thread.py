"""The vision thread. It loads OpenCV and the models itself, so the table opens without them."""

import logging
from collections.abc import Callable
from threading import Event, Thread
from typing import TYPE_CHECKING

from scorekeeper.table.camera.errors import CameraUnavailableError
from scorekeeper.table.camera_state import CameraState, Health
from scorekeeper.table.table import Table

if TYPE_CHECKING:
    from scorekeeper.table.camera.controls import Camera

log = logging.getLogger(__name__)

_STARTING = "The camera is starting."
_LOAD_WAIT_S = 8.0
_STOP_WAIT_S = 0.5


class CameraThread:
    def __init__(self, table: Table, load: Callable[[], "Camera"]) -> None:
        self._table = table
        self._load = load
        self._camera: Camera | None = None
        self._why_not = _STARTING
        self._loaded = Event()
        self._stop = Event()
        self._thread = Thread(target=self._run, name="vision", daemon=True)

    def start(self) -> None:
        self._table.set_camera(CameraState(Health.WAITING, _STARTING))
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        self._thread.join(_STOP_WAIT_S)

    @property
    def recording(self) -> bool:
        return self._camera is not None and self._camera.loop.state.recording

    def camera(self) -> "Camera":
        if self._thread.is_alive():
            self._loaded.wait(_LOAD_WAIT_S)
        if self._camera is None:
            raise CameraUnavailableError(self._why_not)
        return self._camera

    def _run(self) -> None:
        try:
            self._camera = self._load()
        except Exception:
            self._why_not = (
                "The dice reader could not be loaded, so enter the dice by hand. "
                "Run scorekeeper doctor to see why."
            )
            log.exception(self._why_not)
            self._table.set_camera(CameraState(Health.OFF, self._why_not))
            return
        finally:
            self._loaded.set()
        self._camera.loop.run(self._stop)
