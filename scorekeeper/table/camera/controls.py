"""What the players can ask of the camera."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from io import BytesIO
from typing import IO, Any, Protocol

import cv2
import numpy as np

from scorekeeper.table.camera.errors import CameraRefusalError
from scorekeeper.table.camera.loop import DEMO, TEST_DICE, CameraLoop
from scorekeeper.table.table import Table
from scorekeeper.vision.cameras.attached import AttachedCamera, attached_cameras
from scorekeeper.vision.cameras.find import find_source
from scorekeeper.vision.cameras.source import Source
from scorekeeper.vision.marking import mark
from scorekeeper.vision.photos import PhotoError, open_photo
from scorekeeper.vision.profile import Corners, ProfileFile, check_area
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.reading import Frame, Reading
from scorekeeper.vision.throws import TableInView

NONE = "none"
_PICTURE_PX = 960
_PICTURE_QUALITY = 75


class DemoSource(Source, Protocol):
    def throw(self, count: int, keep: Sequence[int] | None) -> None: ...


class Camera:
    def __init__(
        self,
        table: Table,
        reader: Reader,
        profile: ProfileFile,
        demo: DemoSource,
        source_text: str | None,
    ) -> None:
        """`source_text` is what was given on the command line, if anything."""
        self._table = table
        self._reader = reader
        self._profile = profile
        self._demo = demo
        # One thread handles all pictures. Left to the server's many, each keeps megabytes for good.
        self._darkroom = ThreadPoolExecutor(1, "pictures")
        self._pictured: tuple[object, bytes] = (None, b"")
        self.loop = CameraLoop(table, reader, profile)
        self._given: list[Source] = []
        word = (source_text or "").strip().lower()
        if word in (NONE, DEMO):
            self.loop.use(self._source(word))
        elif source_text and word:
            self._given.append(find_source(source_text))
            self.loop.use(self._given[0])
        else:
            self.loop.use(self._source(profile.profile.camera or ""))

    def describe(self) -> dict[str, Any]:
        loop = self.loop
        status, message, demo = loop.status
        source, verdict = loop.source, loop.verdict
        return {
            "status": status,
            "message": message,
            "demo": demo,
            "paused": loop.paused,
            "first_run": not self._profile.profile.set_up,
            "problem": self._profile.problem,
            "chosen": source.name if source else NONE,
            "cameras": self._camera_names(),
            "area": loop.area,
            "testing": loop.testing,
            "verdict": verdict and asdict(verdict),
        }

    def picture(self) -> bytes | None:
        return self._darkroom.submit(self._newest_picture).result()

    def choose(self, name: str) -> None:
        """Only a name on offer is taken, so no page can make the server open a file or address."""
        if name not in (NONE, DEMO, *self._camera_names()):
            raise CameraRefusalError("That camera is not connected.")
        source = self._source(name)
        self.loop.use(source)
        if source is None or isinstance(source, AttachedCamera):
            self._profile.update(camera=name)

    def set_area(self, corners: Corners | None) -> None:
        areas = dict(self._profile.profile.areas)
        name = self._seeing().name
        if corners is None:
            areas.pop(name, None)
        else:
            try:
                areas[name] = check_area(corners)
            except ValueError as error:
                raise CameraRefusalError(str(error)) from error
        self._profile.update(areas=areas)

    def start_test(self) -> None:
        source = self._seeing()
        self.loop.start_test()
        if source is self._demo:
            self._demo.throw(TEST_DICE, None)

    def finish_set_up(self) -> None:
        self._profile.update(set_up=True)

    def throw_demo_dice(self) -> None:
        if self.loop.source is not self._demo:
            raise CameraRefusalError("Only the demo table throws its own dice.")
        self._demo.throw(self._table.dice_to_throw(), self._table.dice_to_keep())

    def read_photo(self, photo: IO[bytes]) -> dict[str, Any]:
        """The photo is not kept."""

        def read() -> Reading:
            return self._reader.read(open_photo(BytesIO(photo.read()), "That file"))

        try:
            reading = self._darkroom.submit(read).result()
        except PhotoError as error:
            raise CameraRefusalError(f"{error}.") from error
        if not reading.dice:
            raise CameraRefusalError("No dice were found in that photo. Take it from closer up.")
        return {
            "values": reading.values,
            "sure": reading.sure,
            "dice": [{"value": die.value, "sure": die.sure} for die in reading.dice],
        }

    def _newest_picture(self) -> bytes | None:
        if (view := self.loop.view) is None:
            return None
        if view is not self._pictured[0]:
            self._pictured = view, _marked_jpeg(*view)
        return self._pictured[1]

    def _seeing(self) -> Source:
        source = self.loop.source
        if source is None or self.loop.status[0] == "none":
            raise CameraRefusalError("That needs a picture from the camera, and there is none.")
        return source

    def _camera_names(self) -> list[str]:
        return [camera.name for camera in (*self._given, *attached_cameras())]

    def _source(self, name: str) -> Source | None:
        ready: dict[str, Source | None] = {NONE: None, DEMO: self._demo}
        ready |= {source.name: source for source in self._given}
        return ready.get(name, AttachedCamera(name))


def _marked_jpeg(frame: Frame, sight: TableInView) -> bytes:
    scale = min(1, _PICTURE_PX / max(frame.shape))
    small = np.asarray(cv2.resize(frame, None, fx=scale, fy=scale), np.uint8)
    dice = [replace(d, x=d.x * scale, y=d.y * scale, size=d.size * scale) for d in sight.dice]
    quality = (cv2.IMWRITE_JPEG_QUALITY, _PICTURE_QUALITY)
    return cv2.imencode(".jpg", mark(small, dice), quality)[1].tobytes()
