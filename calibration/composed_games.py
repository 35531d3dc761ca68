"""Plays games composed from real pixels through the watcher, and counts what it gets wrong.

FOLDER holds `train` and `no-dice/train`. Each seed is one table, with its own dice, hand, pace, way
of keeping, frame rate and faults of the camera. Seeds below 44000 were used for tuning.
Each table starts with no known faces, and its players answer every question truly.
"""

import json
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from enum import StrEnum
from pathlib import Path

import click

from calibration.rigs.answering import Answerers
from calibration.rigs.composed import ComposedGame, TrueThrow
from calibration.rigs.cutouts import Props
from scorekeeper.resources import MODELS_DIR
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.throws import Throw
from scorekeeper.vision.watcher import Settings, throws_in

THROWS_A_TABLE = 8
FRESH_SEEDS = 44000
MOST_SILENT, MOST_ASKED, MOST_ASKED_WHEN_CALM = 0.003, 0.04, 0.01


class Outcome(StrEnum):
    RIGHT = "right and sure"
    ASKED = "asked about or offered"
    WRONG = "wrong and sure"
    MISSED = "missed with no offer"
    INVENTED = "invented"
    STRAY = "offers with no throw"
    AMENDED = "called early, then amended"
    KEEP_UNSEEN = "kept dice not all followed"


SILENT = Outcome.WRONG, Outcome.MISSED, Outcome.INVENTED

Turns = Iterable[tuple[TrueThrow, list[Throw]]]
"""Each throw, with the calls made from its beginning to the next one's."""


def unwanted(call: Throw) -> Outcome:
    return Outcome.INVENTED if call.tumbled else Outcome.STRAY


def verdict(values: list[int], calls: Sequence[Throw]) -> tuple[Throw | None, list[Outcome]]:
    """The call that best fits a throw of these values, and what came of all the calls."""
    last_words = list({call.id: call for call in calls}.values())
    if not last_words:
        return None, [Outcome.MISSED]
    call = min(last_words, key=lambda c: (c.values != values, not c.tumbled, c.time))
    right = call.values == values
    found = [Outcome.ASKED if not call.sure else Outcome.RIGHT if right else Outcome.WRONG]
    return call, found + [unwanted(each) for each in last_words if each is not call]


def outcomes(true: TrueThrow, calls: Sequence[Throw], before: Throw | None) -> list[Outcome]:
    """`calls` were made from this throw's beginning to the next's; `before` is the last one's."""
    call, found = verdict(true.values, calls)
    if call is None:
        return found
    if call.amends:
        found.append(Outcome.AMENDED)
    if before and before.sure and true.kept_in_view:
        stayed = {die.id for die in call.stayed}
        if sorted(die.value for die in before.dice if die.id in stayed) != true.kept_in_view:
            found.append(Outcome.KEEP_UNSEEN)
    return found


def by_throw(game: ComposedGame, calls: Sequence[Throw]) -> Iterator[tuple[TrueThrow, list[Throw]]]:
    # A call made just as the next throw begins is still the last one's.
    ends = [true.rest - 0.3 for true in game.truth[1:]] + [game.time]
    for true, end in zip(game.truth, ends, strict=True):
        yield true, [call for call in calls if call.time < end]
        calls = [call for call in calls if call.time >= end]


def answered(turns: Turns) -> Iterator[tuple[TrueThrow, list[Throw]]]:
    """The calls as a table shows them, which learns its dice from the answers."""
    players = Answerers()
    for true, calls in turns:
        shown = [players.shown(call) for call in calls]
        if call := verdict(true.values, shown)[0]:
            players.settle(call, true.values)
        yield true, shown


def judged(turns: Turns, verbose: bool = False) -> tuple[Counter[Outcome], list[float]]:
    """The outcomes, and how long after rest each right call came."""
    tally, delays, before = Counter[Outcome](), [], None
    for true, own in turns:
        found = outcomes(true, own, before)
        tally.update(found)
        before = next((call for call in own if call.values == true.values), None)
        if before:
            delays.append(before.time - true.rest)
        if verbose and found != [Outcome.RIGHT]:
            click.echo(f"  {true.rest:.2f} s {true.values}: {', '.join(found)}")
            for call in own:
                doubts = sorted(call.doubts.union(*(die.doubts for die in call.dice)))
                chances = f"{call.probability:.2f}, together {call.together:.2f}"
                click.echo(f"    {call.time:.2f} s {call.values} {chances} {' '.join(doubts)}")
    return tally, delays


def changed_settings(changes: Sequence[str]) -> Settings:
    settings, names = Settings(), {field.name for field in fields(Settings)}
    for change in changes:
        name, _, text = change.partition("=")
        if name not in names:
            raise click.BadParameter(f"The watcher has no setting called {name}.")
        try:
            settings = replace(settings, **{name: json.loads(text)})
        except ValueError as error:
            raise click.BadParameter(f"{name} needs a number or a list, not {text!r}.") from error
    return settings


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--throws", default=1000, show_default=True, help="At least so many.")
@click.option("--seed", default=FRESH_SEEDS, show_default=True, help="The first table's.")
@click.option("--set", "changes", multiple=True, metavar="NAME=VALUE", help="Change a setting.")
@click.option("--verbose", is_flag=True, help="List each throw that was not right and sure.")
@click.option("--check", is_flag=True, help="Exit 1 if a target is missed.")
def main(
    folder: Path, throws: int, seed: int, changes: Sequence[str], verbose: bool, check: bool
) -> None:
    settings, reader = changed_settings(changes), Reader(MODELS_DIR)
    props = Props(folder, reader)
    tally, calm, alone, calm_alone = (Counter[Outcome]() for _ in range(4))
    thrown, calmly, delays = 0, 0, list[float]()
    while thrown < throws:
        game = ComposedGame(props, seed, THROWS_A_TABLE)
        if verbose:
            click.echo(f"Seed {seed}: {game}")
        turns = list(by_throw(game, list(throws_in(game.shots(), reader, settings=settings))))
        (found, waits), (unaided, _) = judged(answered(turns), verbose), judged(turns)
        tally, alone, delays = tally + found, alone + unaided, delays + waits
        thrown, seed = thrown + len(turns), seed + 1
        if game.calm:
            calm, calm_alone, calmly = calm + found, calm_alone + unaided, calmly + len(turns)
    click.echo(f"{'':<28}{'at a table':>14}{'watcher alone':>14}")
    rows: dict[str, Sequence[object]] = {"": 2 * ["all", "calm"], "throws": 2 * [thrown, calmly]}
    rows |= {kind: [each[kind] for each in (tally, calm, alone, calm_alone)] for kind in Outcome}
    for name, cells in rows.items():
        click.echo(f"{name:<28}{''.join(f'{cell:>7}' for cell in cells)}")
    silent = sum(tally[outcome] for outcome in SILENT) / thrown
    asked, asked_calmly = tally[Outcome.ASKED] / thrown, calm[Outcome.ASKED] / max(calmly, 1)
    click.echo(f"Wrong and sure, missed or invented: {1000 * silent:.1f} in 1,000")
    click.echo(f"Asked about: {asked:.1%}; when calm and steady, {asked_calmly:.1%}")
    click.echo(f"Median call: {statistics.median(delays or [0]):.2f} s after rest")
    if check and (
        silent > MOST_SILENT or asked > MOST_ASKED or asked_calmly > MOST_ASKED_WHEN_CALM
    ):
        raise click.ClickException("A target was missed.")


if __name__ == "__main__":
    main()
