import pytest
from click.testing import CliRunner

from scorekeeper.cli import main, vision_checks
from scorekeeper.vision.cameras.pi import PiCamera
from tests.cameras import phone


@pytest.fixture
def doctor(data_dir, monkeypatch):
    monkeypatch.setattr(vision_checks, "attached_cameras", list)
    options = ["doctor", "--port", "0", "--data-dir", str(data_dir)]
    return lambda *more: CliRunner().invoke(main, [*options, *more], catch_exceptions=False)


@pytest.mark.slow
def test_a_sound_computer_with_no_camera_passes_and_is_left_as_it_was(doctor, data_dir):
    result = doctor()
    assert result.exit_code == 0
    assert "read a simulated throw correctly" in result.output
    assert "ms a frame" in result.output
    assert "Use a phone in table set-up, or plug in a webcam" in result.output
    assert f"{data_dir} (no games yet)" in result.output
    assert "Addresses: " in result.output
    assert not data_dir.exists()


def test_each_fault_is_named_and_the_other_checks_still_run(doctor, data_dir, monkeypatch):
    data_dir.mkdir()
    (data_dir / "table.json").write_text("{")
    monkeypatch.setattr(vision_checks, "MODELS_DIR", data_dir)
    monkeypatch.setattr(PiCamera, "installed", lambda *_: False)
    result = doctor("--camera", "pi")
    faults = [line for line in result.output.splitlines() if line.startswith("FAULT")]
    assert result.exit_code == 1
    for fault, cause in zip(faults, ["locator.onnx", "rpicam-apps", "table.json"], strict=True):
        assert cause in fault


def test_a_damaged_database_is_a_fault(doctor, data_dir, monkeypatch):
    monkeypatch.setattr(vision_checks, "reader", list)
    data_dir.mkdir()
    (data_dir / "games.sqlite").write_text("not a database" * 99)
    result = doctor()
    assert result.exit_code == 1
    assert "games.sqlite is damaged" in result.output


@pytest.mark.slow
def test_a_phone_is_tried_and_its_password_is_not_printed(doctor, monkeypatch):
    monkeypatch.setattr(vision_checks, "reader", list)
    with phone() as camera:
        result = doctor("--camera", f"http://ann:hunter2@{camera.host}/video")
    assert f"Network camera {camera.host} gives 64x48" in result.output
    assert "hunter2" not in result.output
