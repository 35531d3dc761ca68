"""Describes the tracks for the caller, and marks those that are no dice whatever they seem."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from scorekeeper.vision.reading import Spot, distance
from scorekeeper.vision.watcher.history import Look
from scorekeeper.vision.watcher.settings import Settings
from scorekeeper.vision.watcher.shadows import is_shadow
from scorekeeper.vision.watcher.sightings import Arrival, Rest
from scorekeeper.vision.watcher.track import Track


class Sifter:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._pips_seen = False

    def rests(
        self,
        look: Look,
        tracks: Sequence[Track],
        inside: Callable[[Spot], float],
        fits: Callable[[Spot], bool],
    ) -> tuple[Rest, ...]:
        """A new find is no die if it is a shadow, a part, doubtful and ill-sized, or print."""
        rests, settings = [], self._settings
        self._pips_seen |= any(t.readings.die and t.readings.die.sure for t in tracks)
        for track in tracks:
            if track.in_place and not track.judged:
                track.shadow = self._is_shadow(look, track, tracks)
            rest = self._rest(look, track, inside(track.spot))
            plain = rest.die and rest.die.sure and track.spot.score >= settings.likely_score
            part = not track.judged and self._is_part(track, tracks)
            if track.shadow or part or not (track.judged or plain or fits(rest.spot)):
                rest = replace(rest, die=None, presence=0, clearing=False)
            elif not track.judged and self._pips_seen and track.readings.numerals:
                rest = replace(rest, die=None, presence=settings.suspect * rest.spot.score)
            rests.append(rest)
        return tuple(rests)

    def _is_part(self, track: Track, tracks: Sequence[Track]) -> bool:
        """Pips of two dice that lie side by side can pass for a third between them."""
        settings = self._settings
        return track.readings.die is not None and any(
            other.readings.looks > max(track.readings.looks, 0) + settings.clearer_looks
            and distance(other.spot, track.spot) < settings.within * other.spot.size
            for other in tracks
            if other.in_place and track.in_place
        )

    def _is_shadow(self, look: Look, track: Track, tracks: Sequence[Track]) -> bool:
        """A shadow tumbles in just as its die does, so only their looks tell them apart."""
        if track.readings.looks > self._settings.shadow_looks or Arrival.FOUND in track.arrival:
            return False
        dice = [each.spot for each in tracks if each.in_place and each.readings.looks > 0]
        return is_shadow(look.frame, track.spot, dice, self._settings)

    def _rest(self, look: Look, track: Track, inside: float) -> Rest:
        settings, readings = self._settings, track.readings
        unread = not readings.count and not track.judged and track.in_place
        presence = track.spot.score if unread else readings.presence
        if (track.arrived or readings.suspect) and not readings.die:
            least = max(settings.least_suspect, settings.suspect * track.spot.score)
            at_edge = look.margin(track.spot) < 1
            trace = at_edge and track.spot.score < settings.likely_score
            bare = readings.looks < settings.bare_looks
            presence = max(presence, least / 8 if trace or bare else least)
        return Rest(
            track.key,
            track.spot,
            track.since,
            track.until,
            track.arrival,
            readings.die,
            presence,
            track.whereabouts,
            track.touched,
            brief=track.frames < settings.least_frames
            and track.until - track.since < settings.rest_s,
            glimpsed=track.unbroken < settings.least_frames,
            clearing=readings.wanted and track.in_place and not track.judged,
            inside=inside,
        )
