from threading import Event
from types import SimpleNamespace

import cv2
import pytest

from scorekeeper.vision.cameras.attached import AttachedCamera, attached_cameras
from scorekeeper.vision.cameras.source import CameraError
from tests.cameras import install_rpicam_vid, noise


@pytest.fixture
def plugged(monkeypatch):
    """Device number to name. A name with "Blind" in it opens but gives no frames."""
    devices = {}

    class Driver:
        def __init__(self, number, _backend):
            self.number = number

        def isOpened(self):
            return self.number in devices

        def grab(self):
            return "Blind" not in devices.get(self.number, "Blind")

        def retrieve(self):
            return True, noise(self.number)

        def set(self, *_):
            return True

        def release(self):
            pass

    def listed(_backend):
        return [SimpleNamespace(cam_idx=n, cam_name=name) for n, name in sorted(devices.items())]

    monkeypatch.setattr(cv2, "VideoCapture", Driver)
    monkeypatch.setattr(cv2.videoio_registry, "enumerateDevices", listed, raising=False)
    monkeypatch.setenv("PATH", "")
    return devices


def first_frame(camera):
    return next(camera.shots(Event())).frame


def test_twins_are_told_apart_and_a_pis_chips_are_no_cameras(plugged, tmp_path, monkeypatch):
    plugged.update({0: "Webcam", 2: "Webcam", 10: "bcm2835-codec-decode", 20: "pispbe-input"})
    install_rpicam_vid(tmp_path, monkeypatch, "")
    names = [camera.name for camera in attached_cameras()]
    assert names == ["Webcam", "Webcam (2)", "Raspberry Pi camera"]


def test_an_opencv_that_cannot_list_cameras_offers_numbers(plugged, monkeypatch):
    monkeypatch.delattr(cv2.videoio_registry, "enumerateDevices")
    assert [camera.name for camera in attached_cameras()] == ["Camera 0", "Camera 1", "Camera 2"]


def test_with_no_choice_the_first_that_delivers_frames_is_used(plugged):
    plugged.update({0: "Blind infrared", 2: "Webcam", 4: "Other"})
    camera = AttachedCamera()
    assert (first_frame(camera) == noise(2)).all()
    assert camera.name == "Webcam"


def test_with_none_it_says_so(plugged):
    with pytest.raises(CameraError, match="No camera found"):
        first_frame(AttachedCamera())


def test_an_unplugged_camera_is_waited_for_and_found_under_its_new_number(plugged):
    plugged.update({0: "Webcam", 2: "Laptop's own"})
    camera = AttachedCamera()
    first_frame(camera)
    del plugged[0]
    with pytest.raises(CameraError, match="Webcam is not plugged in"):
        first_frame(camera)
    plugged[4] = "Webcam"
    assert (first_frame(camera) == noise(4)).all()
