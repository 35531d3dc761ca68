"""Records a release, for test_releases.py to hold every later version to.

Run it once for each release, with that release's own Python and no PYTHONPATH:

    RELEASE/.venv/bin/python tests/release/record.py NAME

It writes NAME.zip beside itself: the data folder that the release made of the games below, what it
answered while they were played and once they were stored, and its commands, routes and modules.
"""

import ast
import csv
import io
import json
import sys
import tempfile
import zipfile
from contextlib import closing, contextmanager
from importlib import import_module
from pathlib import Path

import click

from scorekeeper.cli import main
from scorekeeper.cli.wiring import build_camera
from scorekeeper.server import create_app
from scorekeeper.store.store import Store
from scorekeeper.table.table import Table
from scorekeeper.vision.profile import ProfileFile

MODULES = ["vision.reader", "vision.watcher", "table.referee", "table.camera", "game.odds"]
TABLET = {"REMOTE_ADDR": "192.168.1.20"}


def dice(kind):
    return lambda faces: {"type": kind, "dice": [int(face) for face in faces]}


roll, keep, aside, fix = map(dice, ("roll", "keep", "set_aside", "fix_roll"))
BANK, PASS, PICK_UP, END, UNDO, REDO = (
    {"type": kind} for kind in ("bank", "pass", "pick_up", "end", "undo", "redo")
)


def correct(turn, points, then=None):
    return {"type": "correct", "turn": turn, "points": points} | ({"then": then} if then else {})


def seat(player, status):
    return {"type": "seat", "player": player, "status": status}


def game(*moves, players=("Ann", "Ben", "Cy"), rules="play-in", **more):
    """A move that is a number is a turn's total."""
    actions = [{"type": "total", "points": m} if isinstance(m, int) else m for m in moves]
    return {"players": list(players), "rules": rules, **more}, actions


AT_ONCE = {"preset": "bone", "ending": "at_once"}
HOUSE = {
    "preset": "zilch",
    "name": "Gran's",
    "target": 5000,
    "opening": 350,
    "three_ones": 750,
    "five_of_a_kind": "x3",
    "low_straight": 500,
    "high_straight": 750,
    "hot_dice": "must",
    "carry_over": "piggyback",
}
DICE_TURNS = [roll("111524"), keep("1115"), roll("15"), roll("222346"), BANK, roll("223346")]

GAMES = {
    "play-in, finished": game(*DICE_TURNS, 400, 500, 9500, 600, 10_500),
    "play-in, in mid-roll": game(
        650, PASS, roll("123456"), roll("115234"), keep("11"), roll("1356")
    ),
    "bone, finished": game(*DICE_TURNS, 50, 9000, 0, 100, rules="bone"),
    "bone, hot dice": game(aside("15"), BANK, roll("111555"), keep("111555"), rules="bone"),
    "zilch, finished with a penalty": game(
        *(0, 300, 0, 300, PASS, 10_000, roll("223346"), BANK), players=["Ann", "Ben"], rules="zilch"
    ),
    "zilch, half played": game(roll("444426"), BANK, 0, roll("155234"), rules="zilch"),
    "house rules, finished": game(
        *(roll("123452"), BANK, roll("5"), roll("111346"), BANK, 5000, 0, 400), rules=HOUSE
    ),
    "house rules, dice on offer": game(roll("111346"), BANK, correct(0, 800), rules=HOUSE),
    "poker pass": game(
        *(roll("444236"), BANK, PICK_UP, roll("423"), BANK),
        rules={"preset": "bone", "carry_over": "poker_pass"},
    ),
    "no target, ended early": game(12_000, 500, END, rules={"target": 0}),
    "won at once": game(500, 10_000, rules=AT_ONCE),
    "in the last round": game(10_000, 500),
    "a tie": game(10_000, 10_000, 0),
    "nobody scored": game(0, 0, 0, END),
    "a roll-off": game(*map(roll, ("34", "61", "12", "11", "66")), 500, starter="roll_off"),
    "in a roll-off": game(roll("34"), starter="roll_off"),
    "a roll-off cut short": game(roll("34"), {"type": "start", "player": 2}, starter="roll_off"),
    "a late joiner": game(
        *(500, 600, {"type": "join", "name": "Di", "after": 0}, 700, 0, 800),
        *({"type": "rename", "player": 1, "name": "Benny"}, {"type": "join", "name": "Zoë"}),
        starter=1,
    ),
    "sitting out and leaving": game(
        *(500, roll("111234"), seat(1, "sitting_out"), 900, 100, seat(1, "playing")),
        *(seat(2, "left"), 9500, 600, 500, 0),
    ),
    "a fixed roll": game(
        roll("223346"), fix("222346"), roll("155"), BANK, fix("115"), rules="bone"
    ),
    "undone steps": game(500, 600, 10_000, 0, 0, UNDO, UNDO, UNDO, REDO),
    "small corrections": game(500, 600, 0, correct(0, 550), correct(1, 0), correct(2, 700)),
}
"""A later version must play these again as the release did."""

STORED_ONLY = {
    "corrected past the rules": game(0, 500, 0, correct(0, 100), correct(1, 655)),
    "corrected to a third farkle": game(
        *(0, 300, 0, 300, 300, 300, correct(4, 0), 0), players=["Ann", "Ben"], rules="zilch"
    ),
    "corrected, last round": game(900, 500, correct(0, 10_000, "last_round"), 600),
    "corrected, last round played": game(900, correct(0, 10_000, "last_round"), 600, 11_000),
    "corrected, end": game(900, 500, correct(0, 10_000, "end")),
    "corrected up, play on": game(900, 500, correct(0, 10_000, "play_on"), 500),
    "corrected down, play on": game(
        9000, 9500, 9000, 5000, 600, correct(3, 500), correct(3, 500, "play_on")
    ),
    "corrected down, stand": game(10_000, 600, 700, correct(0, 500, "stand")),
    "corrected, reopened": game(500, 10_000, correct(1, 1000, "play_on"), rules=AT_ONCE),
    "corrected after an early end": game(500, 600, 0, END, correct(0, 10_000, "stand")),
    "the only scorer left": game(500, 0, 0, seat(0, "left"), END),
    "the leader left": game(5000, 600, 500, seat(0, "left"), END),
    "the one who reached the target left": game(10_000, seat(0, "left"), 0),
    "that one left, and it was played out": game(10_000, seat(0, "left"), 500, 0),
    "sitting out ended it": game(500, 500, 10_000, 0, seat(1, "sitting_out")),
    "odd names": game(
        *(500, 600, 700, 800, 900, 1000, END),
        players=["O'Neil", "O\u2019Neil", "Jo \u2764", "Jo \u2764\ufe0f", "\u3164", "=<b>&"],
    ),
    "odd names, half played": game(
        *(
            500,
            {"type": "join", "name": "\u3164"},
            {"type": "rename", "player": 0, "name": "O'Neil"},
        ),
        players=["Ann", "O\u2019Neil"],
    ),
}
"""Endings and names that a later version may treat better in new games, but not in stored ones."""


def ask(client, method, path, body=None, cookie=None):
    """One exchange. With a `cookie`, even an empty one, it comes from a tablet."""
    tablet = {} if cookie is None else {"environ_base": TABLET, "headers": {"Cookie": cookie}}
    with client.open(path, method=method, json=body, **tablet) as got:
        content = got.json
        if got.mimetype == "text/csv":
            content = list(csv.DictReader(io.StringIO(got.data.decode("utf-8-sig"))))
        if got.mimetype == "text/event-stream":
            lines = (line for chunk in got.response for line in chunk.splitlines())
            content = json.loads(next(line for line in lines if line.startswith(b"data: "))[6:])
        answer = {"status": got.status_code, "type": got.mimetype, "to": got.location}
    return {"request": [method, path, body, cookie], "answer": answer | {"content": content}}


def commands():
    """Each command's options and arguments, with the choices of those that have them."""
    context = click.Context(main)
    return {
        name: {
            word: {"takes": param.nargs, "required": param.required, "flag": _is_flag(param)}
            | {"choices": list(getattr(param.type, "choices", []))}
            for param in main.get_command(context, name).params
            for word in (param.opts if isinstance(param, click.Option) else ["ARGUMENT"])
        }
        for name in main.list_commands(context)
    }


def _is_flag(param):
    return getattr(param, "is_flag", False)


def routes(app):
    return sorted(f"{m} {rule}" for rule in app.url_map.iter_rules() for m in rule.methods)


@contextmanager
def running(data_dir, camera=False):
    with closing(Store(data_dir)) as store:
        table = Table(store)
        thread = build_camera(table, "none", data_dir)
        if camera:
            thread.start()
        try:
            yield create_app(table, thread).test_client(use_cookies=False)
        finally:
            if camera:
                thread.stop()


def _play(client, new, actions):
    exchanges = [ask(client, "POST", "/api/games", new)]
    path = f"/api/games/{exchanges[0]['answer']['content']['id']}"
    return exchanges + [ask(client, "POST", f"{path}/actions", action) for action in actions]


def _other_requests(client):
    """The routes that the games do not use, and a refusal of each kind."""
    requests = [
        ("POST", "/api/score", {"dice": [1, 1, 1, 5, 2, 2], "rules": "bone"}),
        ("POST", "/api/rules/describe", {"rules": HOUSE}),
        ("POST", "/api/rules/saved", {"name": "Gran's", "rules": HOUSE}),
        ("POST", "/api/rules/saved", {"name": "Quick", "rules": AT_ONCE}),
        ("POST", "/api/rules/saved", {"name": "Short-lived", "rules": "zilch"}),
        ("DELETE", "/api/rules/saved?name=short-lived"),
        ("POST", "/api/games/2/check", {"type": "total", "points": 655}),
        ("POST", "/api/games/2/check", keep("15")),
        ("POST", "/api/games/2/select", {"positions": [0]}),
        ("POST", "/api/games/2/coach", {"players": [1]}),
        ("POST", "/api/games/2/actions", BANK | {"revision": 0}),
        ("POST", "/api/games/2/actions", roll("123456")),
        ("POST", "/api/games/2/actions", {"type": "juggle"}),
        ("POST", "/api/games/2/answer", {"choice": "none"}),
        ("POST", "/api/games/1/rematch", {}),
        ("POST", "/api/games/1/rematch", {}),
        ("DELETE", f"/api/games/{len(GAMES) + 1}"),
        ("GET", f"/api/games/{len(GAMES) + 1}"),
        ("POST", "/api/games/2/resume", {}),
    ]
    return [ask(client, *request) for request in requests]


def _stored_game(client, game_id):
    """All that can be read of it, one more turn, and each position back to its start."""
    path = f"/api/games/{game_id}"
    reads = [path, f"{path}/scorecard", f"{path}/export.json", f"{path}/export.csv"]
    exchanges = [ask(client, "GET", each) for each in (*reads, f"/games/{game_id}/print")]
    for action in (REDO, UNDO):
        while (last := ask(client, "POST", f"{path}/actions", action))["answer"]["status"] == 200:
            exchanges.append(last)
        if action is REDO and game_id <= len(GAMES):
            exchanges.append(
                ask(client, "POST", f"{path}/actions", {"type": "total", "points": 500})
            )
    return exchanges


def _stored_lists(client):
    api = ["games", "games?before=21", "followed", "players", "records", "rules", "pairing"]
    api += ["games/2/odds", "games/12/odds", "games/2/events"]
    pages = ["", "new", "games/2", "watch", "history", "devices", "blank-card", "setup"]
    paths = [*(f"/api/{path}" for path in api), *(f"/{path}" for path in pages)]
    exchanges = [ask(client, "GET", path) for path in paths]
    codes = client.get("/api/pairing").json
    for code in (codes["code"], codes["watch_code"]):
        paired = client.get("/pair", query_string={"code": code}, environ_base=TABLET)
        cookie = paired.headers["Set-Cookie"].partition(";")[0]
        exchanges.append(ask(client, "GET", f"/pair?code={code.replace(' ', '')}", cookie=""))
        exchanges += [
            ask(client, "GET", f"/api/{p}", cookie=cookie) for p in ("followed", "players")
        ]
    return [*exchanges, ask(client, "GET", "/api/followed", cookie="")]


def _camera(client):
    requests = [
        ("GET", "/api/camera"),
        ("GET", "/api/camera/picture"),
        ("POST", "/api/camera/source", {"id": "none"}),
        ("POST", "/api/camera/area", {"corners": None}),
        ("POST", "/api/camera/test", {}),
        ("POST", "/api/camera/done", {}),
        ("POST", "/api/camera/demo/throw", {}),
        ("POST", "/api/camera/photo", {}),
        ("POST", "/api/camera/pause", {"paused": False}),
    ]
    return [ask(client, *request) for request in requests]


def _exported(name):
    module = import_module(f"scorekeeper.{name}")
    defined = []
    for node in ast.parse(Path(module.__file__).read_text(encoding="utf-8")).body:
        defined += [getattr(each, "id", "_") for each in getattr(node, "targets", [])]
        defined.append(getattr(node, "name", "_"))
    return getattr(module, "__all__", [each for each in defined if not each.startswith("_")])


def _runnable(root):
    scripts = [file for file in root.glob("calibration/*.py") if "__main__" in file.read_text()]
    modules = [f"calibration.{file.stem}" for file in sorted(scripts)]
    return [*modules, "models.training.__main__", "scorekeeper.__main__"]


def record(archive, data_dir):
    with running(data_dir) as client:
        played = [exchange for each in GAMES.values() for exchange in _play(client, *each)]
        played += _other_requests(client)
        ids = dict(zip(GAMES, range(1, len(GAMES) + 1), strict=True))
        corrections = {}
        for name, each in STORED_ONLY.items():
            exchanges = _play(client, *each)
            ids[name] = exchanges[0]["answer"]["content"]["id"]
            if name.startswith("corrected"):
                corrections[name] = exchanges
        client.post("/api/games/2/resume", json={})
    corners = (0.1, 0.2), (0.9, 0.15), (0.95, 0.9), (0.05, 0.85)
    ProfileFile(data_dir).update(set_up=True, camera="USB Webcam", areas={"USB Webcam": corners})
    newest_backup = max(data_dir.glob("backups/games-*"))
    for file in (data_dir / "games.sqlite", data_dir / "table.json", newest_backup):
        archive.write(file, Path("data") / file.relative_to(data_dir))
    recorded = {"profile": ProfileFile(data_dir).profile.model_dump(mode="json")}
    with running(data_dir) as client:
        recorded |= {
            "played": played,
            "corrections": corrections,
            "lists": _stored_lists(client),
            "games": {name: _stored_game(client, game_id) for name, game_id in ids.items()},
            "routes": routes(client.application),
        }
    with running(data_dir, camera=True) as client:
        recorded["camera"] = _camera(client)
    recorded |= {
        "commands": commands(),
        "modules": {name: _exported(name) for name in MODULES},
        "runnable": _runnable(Path(import_module("scorekeeper").__file__).parents[1]),
    }
    archive.writestr("recorded.json", json.dumps(recorded))


if __name__ == "__main__":
    target = Path(__file__).with_name(f"{sys.argv[1]}.zip")
    with (
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(target, "x", zipfile.ZIP_LZMA) as written,
    ):
        record(written, Path(scratch))
    print(f"Recorded {import_module('scorekeeper').__path__[0]} in {target}")
