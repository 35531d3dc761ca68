"""The network cameras added in table set-up. An address may hold a password, so they are kept
apart from the profile, in a file that only its owner can read."""

import json
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from scorekeeper.vision.cameras.network import NetworkCamera
from scorekeeper.vision.profile import write_whole

FILE_NAME = "network-cameras.json"
MOST_CAMERAS = 20


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: int = Field(ge=1, le=1)
    addresses: list[str]


class RememberedCameras:
    """A file that cannot be read or written costs only the remembering; `problem` says so."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self.cameras: dict[str, NetworkCamera] = {}
        self.problem = ""
        self._damaged = False
        try:
            stored = _Stored.model_validate(json.loads(self._path.read_bytes()))
            self.cameras = {camera.name: camera for camera in map(NetworkCamera, stored.addresses)}
        except FileNotFoundError:
            pass
        except (OSError, ValueError, RecursionError):  # The cause might quote a password.
            self._damaged = True
            self.problem = (
                f"{self._path} cannot be read, so network cameras are not remembered. "
                "Delete that file, start again, and add them anew."
            )

    def add(self, camera: NetworkCamera) -> None:
        """It takes the place of any other at its host and port."""
        self._keep(self.cameras | {camera.name: camera})

    def forget(self, name: str) -> None:
        self._keep({other: camera for other, camera in self.cameras.items() if other != name})

    def _keep(self, cameras: dict[str, NetworkCamera]) -> None:
        self.cameras = cameras
        if self._damaged:
            return
        stored = _Stored(version=1, addresses=[camera.address for camera in cameras.values()])
        try:
            write_whole(self._path, stored.model_dump_json(indent=2))
            self.problem = ""
        except OSError as error:
            self.problem = f"The network cameras could not be saved: {error.strerror}."
