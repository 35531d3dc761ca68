"""What the players can ask of the camera."""

from collections.abc import Sequence
from dataclasses import asdict
from threading import RLock
from typing import Any, Protocol

from scorekeeper.table.camera.errors import CameraRefusalError
from scorekeeper.table.camera.loop import DEMO, CameraLoop
from scorekeeper.table.camera.pictures import Pictures, placed
from scorekeeper.table.camera_state import Health
from scorekeeper.table.table import Table
from scorekeeper.vision.cameras.attached import AttachedCamera, attached_cameras
from scorekeeper.vision.cameras.find import find_source
from scorekeeper.vision.cameras.network import NetworkCamera
from scorekeeper.vision.cameras.phone import PhoneCamera
from scorekeeper.vision.cameras.remembered import MOST_CAMERAS, RememberedCameras
from scorekeeper.vision.cameras.source import CameraError, Source
from scorekeeper.vision.profile import Corners, ProfileFile, check_area
from scorekeeper.vision.reader import Reader

NONE = "none"
PHONE = "phone"


class DemoSource(Source, Protocol):
    def throw(self, count: int, keep: Sequence[int] | None, in_play: int) -> float:
        """Gives the time, on the source's clock, at which the dice will have landed."""
        ...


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
        self._remembered = RememberedCameras(profile.path.parent)
        self._choosing = RLock()
        self._given: list[Source] = []
        self.phone = PhoneCamera()
        self.pictures = Pictures(reader)
        self.loop = CameraLoop(table, reader, profile)
        reader.logo, table.on_logo = profile.profile.logo, self.set_logo
        word = (source_text or "").strip().lower()
        if word in (NONE, DEMO, PHONE):
            self._use(self._source(word))
        elif source_text and word:
            self._given.append(find_source(source_text))
            self._use(self._given[0])
        else:
            self._use(self._source(profile.profile.camera or ""))

    @property
    def phone_in_use(self) -> bool:
        return self.loop.source is self.phone

    def describe(self) -> dict[str, Any]:
        loop, profile = self.loop, self._profile.profile
        source, verdict = loop.source, loop.set_up.verdict
        return loop.state.as_json() | {
            "first_run": not profile.set_up,
            "problem": self._profile.problem or self._remembered.problem,
            "chosen": source.name if source else NONE,
            "cameras": self._camera_names(),
            "remembered": list(self._remembered.cameras),
            "area": loop.area,
            "logo": profile.logo,
            "testing": loop.set_up.testing,
            "test_dice": self._table.dice_in_play(),
            "verdict": verdict and asdict(verdict),
            "record": loop.recorder.describe(),
        }

    def marks(self) -> dict[str, Any]:
        """What the phone draws over its own picture."""
        state, view = self.loop.state, self.loop.view if self.phone_in_use else None
        return {
            "status": state.status,
            "message": state.message,
            "recording": state.recording,
            "area": self._profile.profile.areas.get(self.phone.name),
            "dice": [placed(die, view[0]) for die in view[1].dice] if view else [],
        }

    def picture(self) -> bytes | None:
        view = self.loop.view
        return view and self.pictures.marked(view)

    def choose(self, name: str) -> None:
        """Only a name on offer is taken, so no page can make the server open a file or address."""
        if name not in (NONE, DEMO, PHONE, self.phone.name, *self._camera_names()):
            raise CameraRefusalError("That camera is not connected.")
        with self._choosing:
            source = self._source(name)
            self._use(source)
            self._remember(source)

    def use_phone(self) -> None:
        with self._choosing:
            self._use(self.phone)
            self._remember(self.phone)

    def add_network_camera(self, address: str, user: str, password: str) -> None:
        try:
            camera = NetworkCamera.from_form(address, user, password)
        except CameraError as error:
            raise CameraRefusalError(str(error)) from None
        with self._choosing:
            if len({*self._remembered.cameras, camera.name}) > MOST_CAMERAS:
                raise CameraRefusalError(f"{MOST_CAMERAS} cameras is the most. Forget one first.")
            self._drop_given(camera.name)
            self._use(camera)
            self._remember(camera)

    def forget_network_camera(self, name: str) -> None:
        with self._choosing:
            if name not in self._remembered.cameras:
                raise CameraRefusalError("No network camera of that name is remembered.")
            self._remembered.forget(name)
            self._drop_given(name)
            if self._profile.profile.camera == name:
                self._profile.update(camera=None)
            if (source := self.loop.source) and source.name == name:
                self._use(self._source(self._profile.profile.camera or ""))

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

    def set_logo(self, face: int | None) -> None:
        self._profile.update(logo=face)
        self._reader.logo = face

    def set_up_page(self, page: str | None, is_open: bool) -> None:
        with self.loop.changing():
            if is_open:
                self.loop.set_up.stay(page or "")
            else:
                self.loop.set_up.leave(page)

    def start_test(self) -> None:
        source = self._seeing()
        with self.loop.changing():
            self.loop.set_up.start_test()
        if source is self._demo:
            count = self._table.dice_in_play()
            self.loop.throw_for_demo(lambda: self._demo.throw(count, None, count))

    def finish_set_up(self) -> None:
        """Going on with the network camera that the command line gave is choosing it."""
        with self._choosing:
            if isinstance(source := self.loop.source, NetworkCamera):
                self._remember(source)
        self._profile.update(set_up=True)
        self.set_up_page(None, is_open=False)

    def record(self, on: bool) -> None:
        if on:
            self._seeing()
            with self.loop.changing():
                self.loop.recorder.start()
        else:
            self.loop.recorder.stop()
            self.loop.tell_screens()

    def throw_demo_dice(self) -> None:
        if self.loop.source is not self._demo:
            raise CameraRefusalError("Only the demo table throws its own dice.")
        table = self._table
        self.loop.throw_for_demo(
            lambda: self._demo.throw(
                table.dice_to_throw(), table.dice_to_keep(), table.dice_in_play()
            )
        )

    def _use(self, source: Source | None) -> None:
        if source is None or source is not self.loop.source:
            self.loop.use(source)

    def _remember(self, source: Source | None) -> None:
        """The demo and a file or device from the command line are for one evening."""
        if isinstance(source, NetworkCamera):
            self._remembered.add(source)
        if source is None or isinstance(source, AttachedCamera | NetworkCamera | PhoneCamera):
            name = source.name if source else NONE
            if name != self._profile.profile.camera:
                self._profile.update(camera=name)

    def _drop_given(self, name: str) -> None:
        self._given = [source for source in self._given if source.name != name]

    def _seeing(self) -> Source:
        source = self.loop.source
        if source is None or self.loop.state.health is not Health.OK:
            raise CameraRefusalError("That needs a picture from the camera, and there is none.")
        return source

    def _camera_names(self) -> list[str]:
        phone_known = self.phone_in_use or self._profile.profile.camera == self.phone.name
        cameras = [
            *self._given,
            *[self.phone] * phone_known,
            *self._remembered.cameras.values(),
            *attached_cameras(),
        ]
        return list(dict.fromkeys(camera.name for camera in cameras))

    def _source(self, name: str) -> Source | None:
        ready: dict[str, Source | None] = {NONE: None, DEMO: self._demo, PHONE: self.phone}
        others: list[Source] = [self.phone, *self._remembered.cameras.values(), *self._given]
        ready |= {source.name: source for source in others}
        return ready.get(name, AttachedCamera(name))
