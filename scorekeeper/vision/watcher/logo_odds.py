"""Learns from the dice thrown so far whether this table's have a logo."""

from collections.abc import Collection

from scorekeeper.vision.reader.logos import Precedent
from scorekeeper.vision.reading import Die
from scorekeeper.vision.watcher.settings import Settings

_PIPS_ON_A_LOGO_DIE = 5 / 6


class LogoOdds:
    """Glare or marbling can pass for a logo or a numeral, but a real one would soon come up."""

    def __init__(self, settings: Settings) -> None:
        self._least = settings.least_logo_odds
        self.odds = 1.0
        """Of either, against those before any throw."""
        self._pips = False

    @property
    def earlier(self) -> Precedent:
        return Precedent(self.odds, self._pips)

    def learn(self, thrown: Collection[Die]) -> None:
        self._pips |= any(die.sure and not die.logo for die in thrown)
        if any(die.logo for die in thrown):
            self.odds = 1
        else:
            plain = sum(die.sure for die in thrown)
            self.odds = max(self._least, self.odds * _PIPS_ON_A_LOGO_DIE**plain)
