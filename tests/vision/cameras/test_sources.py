import os
from itertools import islice
from threading import Event
from types import SimpleNamespace

import cv2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorekeeper.vision.cameras import mjpeg, pi
from scorekeeper.vision.cameras.attached import Webcam
from scorekeeper.vision.cameras.find import find_source, shots
from scorekeeper.vision.cameras.mjpeg import MAX_JPEG_BYTES, decode_wanted, split_jpegs
from scorekeeper.vision.cameras.network import NetworkCamera
from scorekeeper.vision.cameras.pi import PiCamera
from scorekeeper.vision.cameras.source import CameraError, Pacer
from scorekeeper.vision.cameras.video import VideoFile
from tests.cameras import install_rpicam_vid, jpeg, noise, write_video


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("0", Webcam),
        (" 2 ", Webcam),
        ("/dev/video2", Webcam),
        ("pi", PiCamera),
        ("Pi", PiCamera),
        ("http://phone.local:8080/video", NetworkCamera),
        ("RTSP://phone.local/stream", NetworkCamera),
        ("phone.local:8080/video", NetworkCamera),
        ("ann:secret@phone.local", NetworkCamera),
        ("throws.mp4", VideoFile),
    ],
)
def test_a_source_is_known_by_how_it_is_written(text, kind):
    assert isinstance(find_source(text), kind)


@pytest.mark.parametrize(("rate", "looks"), [(5, 5), (15, 15), (20, 15), (30, 15), (120, 15)])
def test_no_more_than_fifteen_frames_a_second_are_wanted(rate, looks):
    pacer = Pacer()
    wanted = sum(pacer.wants(index / rate) for index in range(20 * rate))
    assert wanted / 20 == pytest.approx(looks, abs=0.1)


def test_a_gap_is_not_made_up_for_with_a_burst():
    pacer = Pacer()
    assert [pacer.wants(time) for time in (0, 5, 5.01, 5.02)] == [True, True, False, False]


@pytest.mark.parametrize(("decoding_s", "decodes"), [(0.005, 150), (0.2, 43)])
def test_only_wanted_frames_are_decoded_and_a_slow_decoder_skips_ahead(
    monkeypatch, decoding_s, decodes
):
    clock, lags = SimpleNamespace(now=0), []
    clock.monotonic = lambda: clock.now

    def ten_seconds_of_stream():
        for index in range(300):
            clock.sent = index / 30
            clock.now = max(clock.now, clock.sent)
            yield b"picture"

    def decode(*_):
        lags.append(clock.now - clock.sent)
        clock.now += decoding_s
        return noise()

    monkeypatch.setattr(mjpeg, "time", clock)
    monkeypatch.setattr(cv2, "imdecode", decode)
    assert len(list(decode_wanted(ten_seconds_of_stream()))) == decodes
    assert lags == [0] * decodes


def with_thumbnail(picture):
    exif = b"Exif\0\0" + jpeg(noise(9)[:8, :8])
    return picture[:2] + b"\xff\xe1" + (len(exif) + 2).to_bytes(2) + exif + picture[2:]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(1, 9000), st.sampled_from([b"", b"\r\n--next\r\n\r\n"]))
def test_pictures_are_split_wherever_the_chunks_fall(size, between):
    pictures = [jpeg(noise(0)), with_thumbnail(jpeg(noise(1))), jpeg(noise(2))]
    stream = between + between.join(pictures)
    assert list(split_jpegs(stream[i : i + size] for i in range(0, len(stream), size))) == pictures


def test_a_stream_without_pictures_is_given_up():
    with pytest.raises(CameraError, match="other than JPEG"):
        list(split_jpegs([bytes(MAX_JPEG_BYTES), b"more"]))


def test_a_file_is_read_once_by_its_own_timestamps(tmp_path):
    path = write_video(tmp_path / "plain.avi", map(noise, range(60)), 30)
    times = [shot.time for shot in shots(str(path.rename(tmp_path / "würfel 100%d.avi")))]
    assert times == pytest.approx([index / 15 for index in range(30)], abs=0.002)


def test_a_file_served_as_a_camera_loops_with_a_cut(tmp_path):
    path = write_video(tmp_path / "short.avi", map(noise, range(3)), 15)
    seen = list(islice(VideoFile(path).shots(Event()), 7))
    assert [shot.cut for shot in seen] == [True, False, False, True, False, False, True]
    assert [shot.time for shot in seen] == sorted({shot.time for shot in seen})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.mp4", None, "no camera or video file called gone.mp4"),
        ("empty.mp4", b"", "empty.mp4 is not a video"),
        ("notes.txt", b"Ann won again.\n" * 500, "notes.txt is not a video"),
    ],
)
def test_a_file_that_is_no_video_is_named(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(CameraError, match=cause):
        next(shots(str(tmp_path / name)))


def test_the_pi_camera_is_read_through_rpicam_vid_which_ends_with_it(tmp_path, monkeypatch):
    install_rpicam_vid(tmp_path, monkeypatch, "send(900)")
    camera = PiCamera().shots(Event())
    assert [shot.frame.shape for shot in islice(camera, 3)] == [(48, 64, 3)] * 3
    camera.close()
    process, options = (tmp_path / "started").read_text().split(" ", 1)
    assert "--codec mjpeg" in options
    assert "--framerate 15" in options
    with pytest.raises(ProcessLookupError):
        os.kill(int(process), 0)


@pytest.mark.parametrize("then", ["sys.exit(255)", "send(1); time.sleep(60)"])
def test_a_pi_camera_that_fails_or_hangs_says_so(tmp_path, monkeypatch, then):
    install_rpicam_vid(tmp_path, monkeypatch, then)
    monkeypatch.setattr(pi, "TIMEOUT_S", 0.3)
    with pytest.raises(CameraError, match="ribbon cable"):
        list(PiCamera().shots(Event()))


def test_without_rpicam_vid_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(CameraError, match="apt install rpicam-apps"):
        next(PiCamera().shots(Event()))
