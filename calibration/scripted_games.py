"""Plays seeded games on scripted detections, with mishaps, and checks each card by the truth."""

from collections import Counter

import click
from tqdm import tqdm

from calibration.rigs.players import Keeping, Party, temporary_table
from calibration.rigs.scripted import ScriptedTable
from scorekeeper.game.actions import Bank
from scorekeeper.game.rules import Rules
from scorekeeper.simulation.tabletop import DICE
from scorekeeper.table.table import Table

HOUSES: list[dict[str, object]] = [
    {"preset": "play-in"},
    {"preset": "bone"},
    {"preset": "zilch"},
    {"preset": "play-in", "carry_over": "poker_pass"},
    {"preset": "bone", "carry_over": "piggyback"},
]
THROW_MISHAPS = "missed", "misread", "unclear", "lost", "late", "cocked", "knocked"
MISHAP_SHARE = 0.3
"""Share of the throws, and of the changes of turn, at which something goes wrong."""


class ClumsyParty(Party):
    def __init__(self, table: Table, seed: int, target: int) -> None:
        self._script = ScriptedTable()
        rules = Rules.model_validate(HOUSES[seed % len(HOUSES)] | {"target": target})
        keeping = list(Keeping)[seed % len(Keeping)]
        super().__init__(table, self._script, rules, keeping, seed, seats=2 + seed % 2)
        self._all_seen = True

    def _mishap(self, *kinds: str) -> str | None:
        return self._rng.choice(kinds) if self._rng.random() < MISHAP_SHARE else None

    def _keep_is_seen(self) -> bool:
        return self._all_seen and super()._keep_is_seen()

    def _throw(self, faces: dict[int, int]) -> None:
        script, mishap = self._script, self._mishap(*THROW_MISHAPS)
        die = self._rng.choice(list(faces))
        wrong = {die: (faces[die] + self._rng.randrange(5)) % 6 + 1}
        lying = self._aside if self._keeping is not Keeping.LIFTED_AWAY else []
        if mishap in ("missed", "lost", "late", "cocked") and len(faces) == 1:
            mishap = None
        self._all_seen = mishap not in ("missed", "misread", "unclear")
        if mishap in ("missed", "lost", "late"):
            script.throw(faces, unseen=[die])
            if mishap != "missed":
                script.wait(5 if mishap == "lost" else 0)
                script.throw({die: faces[die]})
        elif mishap == "misread":
            script.throw(faces, misread=wrong)
        elif mishap == "unclear":
            script.throw(faces, misread=wrong if self._rng.random() < 0.5 else {}, unsure=[die])
        elif mishap == "cocked":
            self._cocked = True
            script.throw(faces | wrong)
            script.lift([die])
            script.throw({die: faces[die]})
        elif mishap == "knocked" and (kept := [each for each in lying if script.sees(each)]):
            script.throw(faces, knocking={kept[0]: wrong[die]})
        else:
            mishap = None
            script.throw(faces)
        if mishap:
            self.tally[mishap] += 1

    def _gather(self) -> None:
        super()._gather()
        mishap = self._mishap("swept", "handed over")
        if mishap and self._truth.turns_played and not self._untapped_bank:
            self.tally[mishap] += 1
            dropped = DICE[:2] if mishap == "swept" else DICE
            self._script.throw({die: self._rng.randint(1, 6) for die in dropped})
            self._look_at_the_screen(None)

    def _bank(self) -> None:
        self._untapped_bank = not self._truth.over and bool(self._mishap("no tap"))
        if self._untapped_bank:
            self.tally["bank not tapped"] += 1
        else:
            self._table.act(self._id, Bank())


@click.command(help=__doc__)
@click.option("--games", default=300, show_default=True)
@click.option("--target", default=10_000, show_default=True)
def main(games: int, target: int) -> None:
    tally: Counter[str] = Counter()
    wrong = []
    with temporary_table() as table:
        for seed in tqdm(range(games), unit="game", disable=None):
            party = ClumsyParty(table, seed, target)
            if not party.play():
                wrong.append(seed)
            tally += party.tally
    for name, count in tally.most_common():
        click.echo(f"{name:>16}  {count:,}")
    click.echo(f"{games - len(wrong)} of {games} scorecards are true")
    if wrong:
        raise click.ClickException(f"Wrong scorecards from seeds {wrong}")


if __name__ == "__main__":
    main()
