from pathlib import Path

import pytest
from click.testing import CliRunner

from scorekeeper.cli import COMMANDS, main
from scorekeeper.server.addresses import local_name
from scorekeeper.server.pairing import spaced

ROOT = Path(__file__).parents[2]


def run(*words):
    return CliRunner().invoke(main, [str(word) for word in words])


@pytest.mark.parametrize("typed", ["1 1 1 3 4 6", "6,1,1, 4,3,1"])
def test_score_explains_a_roll(typed):
    output = run("score", *typed.split(), "--rules", "bone").output
    assert output.startswith("1 1 1 3 4 6 scores 1,000 under bone.")
    assert "three 1s (1,000); three dice left" in output


def test_score_calls_a_farkle():
    assert "is a farkle" in run("score", 2, 3).output


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("1 1 1 1 1 1 1", "not 7"), ("7", "1 to 6"), ("one", "1 to 6"), ("1 --rules x", "zilch")],
)
def test_score_refuses_bad_input_with_its_cause(typed, cause):
    result = run("score", *typed.split())
    assert (result.exit_code, cause in result.output) == (2, True)


def test_pair_shows_and_resets_the_code_of_a_running_table(table, data_dir):
    old = table.store.keys.current()
    shown = run("pair", "--data-dir", data_dir).output
    assert spaced(old.code) in shown
    assert f"http://{local_name()}:8000" in shown
    renewed = run("pair", "--data-dir", data_dir, "--reset").output
    assert table.store.keys.current().token != old.token
    assert spaced(table.store.keys.current().code) in renewed


def test_pair_makes_up_no_code_for_a_folder_that_no_table_uses(data_dir):
    assert "No table has been run" in run("pair", "--data-dir", data_dir).output
    assert not data_dir.exists()


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_in_the_manual(command):
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    assert any(f"scorekeeper {command}" in page.read_text(encoding="utf-8") for page in pages)


def test_a_tilde_in_the_data_folder_is_the_home_folder(table, data_dir, monkeypatch):
    monkeypatch.setenv("HOME", str(data_dir.parent))
    shown = run("pair", f"--data-dir=~/{data_dir.name}").output
    assert spaced(table.store.keys.current().code) in shown
    assert "user who does not exist" in run("pair", "--data-dir=~no-such-user/games").output
