"""What the camera tells the table, and through it every screen."""

from dataclasses import asdict, dataclass
from enum import StrEnum, auto
from typing import Any

from scorekeeper.vision.throws import Activity


class Health(StrEnum):
    OK = auto()
    OFF = auto()
    """No camera is in use."""
    WAITING = auto()
    """It has yet to give its first picture."""
    LOST = auto()
    """It is missing, silent, or sends frames that cannot be read."""


@dataclass(frozen=True)
class CameraState:
    health: Health = Health.OFF
    message: str = ""
    activity: Activity = Activity.READY
    paused: bool = False
    setting_up: bool = False
    """The set-up page is in use, so nothing is scored."""
    recording: bool = False
    demo: bool = False
    throwing: bool = False
    """The demo's dice are in the air."""
    replaceable: bool = True
    """Switching to the demo would take no real camera from the game."""

    @property
    def status(self) -> str:
        if self.health is not Health.OK:
            return "none"
        return "paused" if self.paused or self.setting_up else self.activity.value

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"status": self.status}
