"""Kills the server at random moments in play, and checks what it comes back with.

A second copy of the game is played in this process. After each restart the server's game must
equal it: every acknowledged action there once, and the one in flight there once or not at all.
"""

import json
import tempfile
import threading
from collections import Counter
from http.client import HTTPException
from pathlib import Path
from random import Random

import click
from tqdm import trange

from calibration.rigs.server_process import Server, running
from scorekeeper.game.actions import Action, Bank, Pass, Redo, Roll, Undo
from scorekeeper.game.errors import IllegalMove
from scorekeeper.game.game import Game
from scorekeeper.game.rules import Rules
from scorekeeper.table.scorecard import rounds

_PLAYERS = ["Ann", "Ben", "Cy"]
_RULES = Rules.of("bone", target=0, carry_over="poker_pass")
_LONGEST_LIFE_SECONDS = 0.3
_GAME = "/api/games/1"


def random_action(random: Random, game: Game) -> Action:
    """A legal action, in about the mix that a table makes them."""
    position = game.position
    count = random.choice(position.keeps).dice_left if position.keeps else position.dice_due
    roll = Roll(dice=tuple(random.choices(range(1, 7), k=count)))
    choices: list[Action] = [roll, Bank(), Undo(), Redo(), Pass()]
    action = random.choices(choices, weights=[12, 6, 1, 1, 1])[0]
    try:
        game.act(action)
    except IllegalMove:
        return roll
    return action


def _send(server: Server, game: Game, action: Action) -> int:
    return server.request(f"{_GAME}/actions", action.model_dump() | {"revision": game.revision})[0]


def _holds(server: Server, game: Game) -> bool:
    state, turn = server.json(_GAME), game.position.turn
    theirs = [state["revision"], state["current"], state["turn"]["points"], state["turn"]["roll"]]
    ours = [game.revision, game.position.current, turn.points, turn.roll]
    same_card = server.json(f"{_GAME}/scorecard")["rounds"] == rounds(game.position)
    return bool(same_card and theirs == json.loads(json.dumps(ours)))


def _play_until_killed(server: Server, game: Game, random: Random) -> tuple[Game, Action]:
    """The game as acknowledged, and the action that got no answer."""
    threading.Timer(random.uniform(0, _LONGEST_LIFE_SECONDS), server.process.kill).start()
    while True:
        action = random_action(random, game)
        try:
            status = _send(server, game, action)
        except (OSError, HTTPException):
            return game, action
        if status != 200:
            raise RuntimeError(f"{action} was answered with {status}.")
        game = game.act(action)


def survive(kills: int, data_dir: Path, seed: int = 0) -> Counter[str]:
    random, game, counts = Random(seed), Game.begin(_PLAYERS, _RULES), Counter[str]()
    in_flight: Action | None = None
    for life in trange(kills + 1, disable=None, leave=False):
        with running(data_dir) as server:
            if in_flight is None:
                server.json("/api/games", {"players": _PLAYERS, "rules": _RULES.model_dump()})
            else:
                landed = _holds(server, game.act(in_flight))
                intact = landed or _holds(server, game)
                retried_once = _send(server, game, in_flight) == (409 if landed else 200)
                if not (intact and retried_once):
                    raise click.ClickException(f"Kill {life} lost or repeated an action.")
                counts["restarts with the game intact"] += 1
                counts["of them in mid-turn"] += game.position.turn.roll is not None
                counts["unanswered actions that had reached the disk"] += landed
                game = game.act(in_flight)
            if life < kills:
                game, in_flight = _play_until_killed(server, game, random)
    counts["actions"] = game.revision
    return counts


@click.command(help=__doc__)
@click.option("--kills", default=100, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(kills: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for what, count in survive(kills, Path(folder), seed).items():
            click.echo(f"{count:>6} {what}")


if __name__ == "__main__":
    main()
