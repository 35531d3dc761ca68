"""Several tables at once: which are in use, and who may have the camera and the TV."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from scorekeeper.game.errors import ChoiceNeeded
from scorekeeper.game.names import name_key
from scorekeeper.store.saved_game import Place
from scorekeeper.store.tables import TableInUse

Follow = bool | Literal["ask"]
"""Whether a game takes the camera and the TV. "ask" takes them if no other table would mind."""


@dataclass(frozen=True)
class Room:
    tables: list[TableInUse]
    followed: int | None

    @property
    def is_club_night(self) -> bool:
        return len({table.place.key for table in self.tables}) > 1

    @property
    def in_play(self) -> list[TableInUse]:
        return [table for table in self.tables if not table.over]

    @property
    def holder(self) -> TableInUse | None:
        """The table that has the camera and the TV, unless it has been put away."""
        return self.table_of(self.followed)

    @property
    def by_name(self) -> list[TableInUse]:
        """Table 2 comes before Table 10, and those with no name come last."""
        return sorted(self.tables, key=_in_order)

    def table_of(self, game_id: int | None) -> TableInUse | None:
        return next((table for table in self.tables if table.game == game_id), None)

    def rival(self, place: Place, players: Sequence[str]) -> TableInUse | None:
        """The table that would mind losing the camera and the TV to a game of these players."""
        holder = self.holder
        if holder is None:
            return None
        same_table = holder.place.key == place.key and bool(place.key or share(holder, players))
        if holder.over:
            # Between rounds the camera still hangs over its table.
            return holder if self.is_club_night and not same_table else None
        return holder if holder.begun or not same_table else None

    def takes_camera(self, follow: Follow, place: Place, players: Sequence[str]) -> bool:
        if follow != "ask":
            return follow
        rival = self.rival(place, players)
        if rival is None:
            return True
        choices = {"leave": "Leave them there, and play by hand", "take": "Move them to this game"}
        # Nobody sits at two tables, so these players are most likely starting over.
        if share(rival, players):
            choices = dict(reversed(choices.items()))
        doing = "between games" if rival.over else "still in play"
        raise ChoiceNeeded(f"The camera and the TV are with {title(rival)}, {doing}.", choices)

    def heir(self, places: Sequence[Place]) -> int | None:
        """Which of a new round's tables gets the camera and the TV, if any."""
        holder, keys = self.holder, [place.key for place in places]
        if holder is None:
            return 0
        return keys.index(holder.place.key) if holder.place.key in keys else None


def share(table: TableInUse, players: Iterable[str]) -> bool:
    return not {name_key(name) for name in table.players}.isdisjoint(map(name_key, players))


def title(table: TableInUse) -> str:
    return table.place.name or f"the game of {', '.join(table.players)}"


def _in_order(table: TableInUse) -> tuple[bool, str, int]:
    name = name_key(table.place.name or "")
    return not name, re.sub(r"\d+", lambda number: number[0].zfill(8), name), table.game
