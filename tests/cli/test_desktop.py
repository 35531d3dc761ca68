"""The browser, sleep, the icon and Windows' runtime."""

import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import platformdirs
import pytest
from click.testing import CliRunner

from scorekeeper.cli import desktop
from scorekeeper.cli.desktop import AWAKE_AFTER_PLAY_S, StayAwake
from scorekeeper.cli.shortcut import desktop_entry, mac_command, shortcut, windows_link
from scorekeeper.cli.windows import missing_runtime

AWKWARD = """Ann's "$HOME" 100% \\ é"""


@pytest.mark.parametrize(
    ("platform", "terminal", "environment", "opens"),
    [
        ("win32", True, {}, True),
        ("darwin", True, {}, True),
        ("linux", True, {"WAYLAND_DISPLAY": "wayland-0"}, True),
        ("linux", True, {}, False),
        ("linux", False, {"DISPLAY": ":0"}, False),
        ("darwin", True, {"SSH_CONNECTION": "192.0.2.7 1 192.0.2.1 22"}, False),
    ],
)
def test_only_a_person_at_a_desktop_gets_a_browser(
    monkeypatch, platform, terminal, environment, opens
):
    stream = SimpleNamespace(isatty=lambda: terminal)
    system = SimpleNamespace(platform=platform, stdin=stream, stdout=stream)
    monkeypatch.setattr(desktop, "sys", system)
    monkeypatch.setattr(desktop, "os", SimpleNamespace(environ=environment))
    assert desktop.at_a_desktop() == opens


def test_the_computer_stays_awake_while_people_play_and_may_sleep_once_they_stop():
    changes, now = [], 0

    @contextmanager
    def no_sleep():
        changes.append(("awake", now))
        yield
        changes.append(("may sleep", now))

    awake = StayAwake(no_sleep, lambda: now * AWAKE_AFTER_PLAY_S / 2)
    for progress in "aabbbbc":
        awake.note(progress)
        now += 1
    awake.close()
    assert changes == [("awake", 0), ("may sleep", 4), ("awake", 6), ("may sleep", 7)]


def test_shortcut_keeps_good_options_and_refuses_bad_ones(monkeypatch, tmp_path):
    monkeypatch.setattr(platformdirs, "user_desktop_path", lambda: tmp_path / "Desktop")
    assert CliRunner().invoke(shortcut, ["--camera", "phone"]).exit_code == 0
    refused = CliRunner().invoke(shortcut, ["--port", "high"])
    assert (refused.exit_code, "--port" in refused.output) == (2, True)
    (icon,) = (tmp_path / "Desktop").iterdir()
    assert all(word in icon.read_text() for word in (sys.executable, "--browser", "phone"))


@pytest.mark.parametrize(
    ("options", "needs_it"),
    [
        ([], False),
        (["--camera", "phone", "--data-dir", "~/games"], False),
        (["--camera", "throws.mp4"], True),
        (["--data-dir", "games"], True),
    ],
)
def test_the_icon_starts_where_it_was_made_only_for_a_path_from_there(
    monkeypatch, tmp_path, options, needs_it
):
    monkeypatch.setattr(platformdirs, "user_desktop_path", lambda: tmp_path / "Desktop")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "throws.mp4").touch()
    assert CliRunner().invoke(shortcut, options).exit_code == 0
    (icon,) = (tmp_path / "Desktop").iterdir()
    assert (str(tmp_path) in icon.read_text()) == needs_it


def test_the_mac_icon_runs_its_words_as_typed(tmp_path):
    icon = mac_command(tmp_path, ["printf", "%s", AWKWARD], tmp_path)
    assert subprocess.check_output(icon, encoding="utf-8") == AWKWARD


def test_the_linux_icon_is_quoted_as_desktop_entries_are(tmp_path):
    lines = desktop_entry(tmp_path, ["/a b/python", AWKWARD], tmp_path).read_text().splitlines()
    assert r'''Exec="/a b/python" "Ann's \\"\\$HOME\\" 100%% \\\\ é"''' in lines


def test_the_windows_icon_gives_powershell_no_path_as_code(monkeypatch, tmp_path):
    calls = []
    monkeypatch.setattr(subprocess, "run", lambda words, env, check: calls.append((words, env)))
    windows_link(tmp_path, [r"C:\Ann's\python.exe", "--data-dir", r"D:\My games"], tmp_path)
    ((words, values),) = calls
    assert "Ann" not in " ".join(words)
    assert values["LINK_ARGUMENTS"] == r'--data-dir "D:\My games"'


def test_a_missing_visual_cpp_runtime_is_named_on_windows_only():
    def load(library):
        if library.startswith("msvcp"):
            raise FileNotFoundError(library)

    assert "Visual C++ runtime is missing (msvcp140.dll)" in missing_runtime("win32", load).words
    assert missing_runtime("linux", load) is None
    assert missing_runtime("win32", lambda library: None) is None
