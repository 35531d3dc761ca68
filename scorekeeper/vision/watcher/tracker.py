"""Follows each lying die by its own picture: back to when it stopped, and on until it goes.

A die is where it was for as long as it looks as it did, whether or not the locator finds it
again. One that tumbles no longer matches, and starts afresh wherever it is found next.
"""

import itertools
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from scorekeeper.vision.reader.calibration import log_odds
from scorekeeper.vision.reader.logos import NO_THROWS
from scorekeeper.vision.reading import Spot, distance
from scorekeeper.vision.watcher.arrival import (
    Sight,
    arrival_of,
    at_rest,
    earlier_sights,
    since_it_moved,
)
from scorekeeper.vision.watcher.fixtures import Fixtures
from scorekeeper.vision.watcher.history import Box, History, Look
from scorekeeper.vision.watcher.logo_odds import LogoOdds
from scorekeeper.vision.watcher.patches import Match, find, patch_at
from scorekeeper.vision.watcher.readings import DiceReader, Readings, locate_in
from scorekeeper.vision.watcher.scene import Scene
from scorekeeper.vision.watcher.settings import Settings
from scorekeeper.vision.watcher.sightings import Arrival, Whereabouts
from scorekeeper.vision.watcher.track import Track, same_place


class Tracker:
    def __init__(self, reader: DiceReader, history: History, settings: Settings) -> None:
        self._reader, self._history, self._settings = reader, history, settings
        self._keys = itertools.count()
        self.tracks: list[Track] = []
        self._same_place = partial(same_place, settings=settings)
        self.fixtures = Fixtures(settings)
        self.logos = LogoOdds(settings)
        self.restless: list[Spot] = []
        """New finds that did not keep still until this look: a die may be spinning there."""

    @property
    def lying(self) -> list[Spot]:
        return [
            t.spot for t in self.tracks if t.whereabouts is Whereabouts.LYING and t.readings.die
        ]

    @property
    def lost(self) -> list[Spot]:
        """Places to search, since a die there may have turned a little."""
        lost = [t.spot for t in self.tracks if t.whereabouts is Whereabouts.LOST and t.readings.die]
        return lost + self.restless

    def lies_in(self, box: Box) -> bool:
        """Is what seems to move there only the rim of a die that keeps still?"""
        settings = self._settings
        return any(
            box.length < settings.rim * track.spot.size
            and self._same_place(box.middle(track.spot.size), track.spot)
            for track in self.tracks
            if track.readings.die and track.unbroken > settings.least_frames
        )

    def follow(self, look: Look, last: Look, scene: Scene) -> None:
        self.restless = []
        for track in self.tracks:
            was, track.spot = track.spot, look.place_of(track.spot, last)
            unchanged = was is track.spot and not scene.changed_near(was)
            recent = look.time - track.checked_at < self._settings.lost_s
            if track.judged and unchanged and recent and track.whereabouts is Whereabouts.LYING:
                track.until = look.time
            elif track.whereabouts is not Whereabouts.GONE:
                self._check(track, look, last, was, scene)
        self._doubt_a_fleeting_hand(look)
        known = [track.spot for track in self.tracks if track.judged and track.in_place]
        self.tracks = [track for track in self.tracks if self._worth_keeping(track, look, known)]

    def lay_until(self, time: float) -> None:
        """Nothing changed in the frames up to this time, which were not looked at."""
        for track in self.tracks:
            if track.in_place:
                track.until = time

    def take_on(self, look: Look, spots: Iterable[Spot], came: Callable[[Spot], bool]) -> None:
        """`came` says whether something was seen to come to a place."""
        for spot in sorted(spots, key=lambda spot: -spot.score):
            there = [t for t in self.tracks if t.in_place and self._same_place(t.spot, spot)]
            for track in there:
                # A weak find is often badly centred, which spoils every look at it.
                weak = track.spot.score < self._settings.likely_score and not (
                    track.readings.die and (track.judged or track.readings.die.sure)
                )
                covered = track.cloth and came(spot)
                if (weak or covered) and spot.score >= self._settings.likely_score:
                    self.tracks.remove(track)
                else:
                    track.spot = replace(track.spot, score=max(spot.score, track.spot.score))
                    break
            else:
                arrived = came(spot)
                if not (self._is_back(look, spot) or self.fixtures.recognise(look, spot, arrived)):
                    self._begin(look, spot, arrived)

    def read(self) -> None:
        settings = self._settings
        new = [track for track in self.tracks if not track.judged and track.stopped]
        for track in new:
            if track.first:
                self._trace(track, track.first)
            if (patch := track.readings.drop_its_landing()) is not None:
                track.patch = patch
            # That it flew in says as much for it as a fair score from the locator would.
            flight = track.clues.flight if track.clues else 0
            flew = track.arrival.get(Arrival.TUMBLED, 0) * flight
            score = max(track.spot.score, settings.solid_score * flew)
            most = settings.views if track.in_place else settings.views * settings.best_looks
            track.readings.read(score, self._own_arrival(track), track.clues, most)
        heirs = [track for track in new if self._counts(track)]
        self.tracks = [t for t in self.tracks if not any(self._succeeds(h, t) for h in heirs)]

    def settle(self, look: Look, judged: Collection[int], dice: Collection[int]) -> None:
        """These have been accounted for, as dice or as something else."""
        for track in [track for track in self.tracks if track.key in judged]:
            if track.key not in dice:
                self.tracks.remove(track)
                if track.in_place and track.readings.count and not track.judged:
                    self.fixtures.add(look, track.spot, track.patch)
            track.judged, track.first = True, None
            track.readings.close()
        self.fixtures.expire(look.time)

    def _trace(self, track: Track, first: Sight) -> None:
        history, locate = self._history, partial(locate_in, self._reader)
        track.first = None
        track.arrival, track.clues = arrival_of(history, first, track.patch, locate, self._settings)
        handled = track.arrival.get(Arrival.HANDLED, 0) > 0.5
        # In dim light a dark die stirs nothing, but its own picture shows when it came.
        track.arrived |= track.clues is not None and not handled
        if handled and track.in_place and self._holds(history.looks[-1], track.spot):
            track.whereabouts = Whereabouts.HELD

    def _is_back(self, look: Look, spot: Spot) -> bool:
        """A die given up for gone was only covered, if it lies there just as it did."""
        for each in look, *self._history.before(look)[:1]:
            boxes = (box for box in each.flying if not box.distance_to(spot))
            if any(box.length < self._settings.hand_length * spot.size for box in boxes):
                return False  # Another may land just so, alone or among others.
        for track in self.tracks:
            if track.judged and not track.in_place and self._same_place(track.spot, spot):
                match = find(look.frame, track.spot, track.patch)
                if match.likeness >= self._settings.unturned_match:
                    track.lie(match.spot, look.time)
                    track.whereabouts = Whereabouts.LYING
                    return True
        return False

    def _check(self, track: Track, look: Look, last: Look, was: Spot, scene: Scene) -> None:
        settings = self._settings
        match = find(look.frame, track.spot, track.patch)
        hand = look.hand_near(track.spot, 0.9) >= settings.covered
        track.checked_at = look.time
        if not hand and match.likeness < settings.resting_match:
            jolted = find(look.frame, track.spot, track.patch, far=True)
            if jolted.likeness >= settings.jolted_match:
                match = jolted
        resting = at_rest(match, track.spot, was, hand, settings)
        proven = track.judged or track.until - track.since > 2 * settings.rest_s
        track.disturbed |= hand or not track.in_place
        if resting or (proven and match.likeness >= settings.lying_match):
            if track.judged and track.disturbed and not hand:
                track.disturbed = False
                if self._only_cloth(track, look, match):
                    track.whereabouts, track.touched = Whereabouts.GONE, 1
                    return
            if track.whereabouts is not Whereabouts.HELD or self._let_go(track, look, scene):
                track.whereabouts = Whereabouts.LYING
            self._see_lying(track, Sight(look, match))
            return
        track.unbroken = 0
        if scene.changed_near(track.spot) and not hand:
            track.turned_at = look.time
        if track.in_place:
            track.touched = self._touch(last, was)
            if not track.judged and track.spot.score >= settings.likely_score:
                self.restless.append(track.spot)
        if track.lost_s < settings.lost_s / 2:
            track.touched = max(track.touched, self._touch(look, track.spot))
        if hand:
            track.whereabouts = Whereabouts.HIDDEN
        else:
            gone = track.whereabouts is Whereabouts.LOST and track.lost_s >= settings.lost_s / 2
            track.whereabouts = Whereabouts.GONE if gone else Whereabouts.LOST
            track.lost_s += min(look.unseen_s, settings.lost_s)

    def _see_lying(self, track: Track, sight: Sight) -> None:
        if not track.judged:
            if track.turned_at > track.until:  # It may now show a face that is only alike.
                track.readings = Readings(self._reader, self._settings, self.logos.earlier)
            track.readings.add(sight)
        track.lie(sight.match.spot, sight.look.time)

    def _only_cloth(self, track: Track, look: Look, match: Match) -> bool:
        """Where a 1 was taken from, a dot in the pattern can match its picture fairly well."""
        if match.likeness >= self._settings.unturned_match:
            return False
        spot = match.spot
        finds = locate_in(self._reader, look.frame, Box.around(spot, spot.size / 2), spot.size)
        score = max([self._settings.weak_score, *(each.score for each in finds)])
        seen = self._reader.look(look.frame, replace(spot, score=score), 0, (), NO_THROWS)
        return log_odds(seen.presence) < min(0, track.readings.looks - self._settings.faded)

    def _let_go(self, track: Track, look: Look, scene: Scene) -> bool:
        """A hand that keeps still is soon no longer seen, but holds the die until it moves off."""
        if look.time - track.since > self._settings.held_s:
            return True
        return scene.moved_near(track.spot) and not self._holds(look, track.spot)

    def _touch(self, look: Look, spot: Spot) -> float:
        if look.hand_near(spot, 0.9) >= self._settings.covered:
            return 1
        return 0.5 * (look.looming_near(spot, self._settings.near_hand) > 0)

    def _doubt_a_fleeting_hand(self, look: Look) -> None:
        """A hand takes time to come and go. Tossed dice and their shadows pass for one briefly."""
        settings = self._settings
        since = look.time - settings.reach_s
        taken = [t for t in self.tracks if t.touched == 1 and t.until > since and not t.in_place]
        if taken and not look.hands.any() and self._history.hand_s(since) < settings.fleeting_s:
            for track in taken:
                track.touched = 0.5

    def _worth_keeping(self, track: Track, look: Look, known: Iterable[Spot]) -> bool:
        if not track.judged and any(self._same_place(track.spot, spot) for spot in known):
            return False  # It is a known die, taken for a new one while that was lost.
        if track.in_place:
            return True
        if not track.stopped or (track.readings.count and not track.readings.suspect):
            return False
        if track.whereabouts is Whereabouts.GONE and track.judged:
            return look.time - track.until < self._settings.held_s
        return True

    def _begin(self, look: Look, spot: Spot, arrived: bool) -> None:
        settings = self._settings
        before = [
            track
            for track in self.tracks
            if track.whereabouts in (Whereabouts.HIDDEN, Whereabouts.LOST)
            and self._same_place(track.spot, spot)
        ]
        if any(self._half_shows(track, spot) for track in before):
            return
        patch = patch_at(look.frame, spot)
        now = Sight(look, find(look.frame, spot, patch))
        sights = [now, *earlier_sights(self._history, look, spot, patch, settings)]
        if self._strayed(sights):
            return
        readings = Readings(self._reader, settings, self.logos.earlier)
        for sight in since_it_moved(self._history, sights):
            readings.add(sight)
        since, key = sights[-1].look.time, next(self._keys)
        track = Track(
            key, spot, patch, readings, since, look.time, len(sights), arrived, sights[-1]
        )
        latest = zip(sights[: settings.least_frames], reversed(self._history.looks), strict=False)
        track.unbroken = sum(sight.look is each for sight, each in latest)
        if len(self._history.looks) == 1:
            track.first, track.arrival = None, {Arrival.FOUND: 1}
        for earlier in before:
            earlier.whereabouts = Whereabouts.GONE
            taken = self._counts(earlier) and earlier.touched == 1
            if not (earlier.judged or taken or Arrival.FOUND in earlier.arrival):
                # It had not quite stopped, unless the find is only a poor sight of it.
                earlier.superseded = True
                trace = earlier.readings.die and spot.score < settings.likely_score
                if not (self._counts(earlier) or trace):
                    self.tracks.remove(earlier)
                if earlier.frames >= settings.least_frames and earlier.arrival:
                    track.first, track.arrival, track.clues = None, earlier.arrival, earlier.clues
        self.tracks.append(track)

    def _strayed(self, sights: Sequence[Sight]) -> bool:
        """A lost die is found again, if these sights lead back to where it was last seen."""
        now, settings = sights[0], self._settings
        places = {sight.look.time: sight.match.spot for sight in sights}
        for track in self.tracks:
            then = places.get(track.until)
            if track.in_place or not (track.readings.die and then):
                continue
            if track.frames >= settings.least_frames and self._same_place(then, track.last_seen):
                place = replace(track.spot, x=now.match.spot.x, y=now.match.spot.y)
                match = find(now.look.frame, place, track.patch, far=True)
                if match.likeness >= settings.jolted_match:
                    self._see_lying(track, Sight(now.look, match))
                    track.whereabouts, track.superseded = Whereabouts.LYING, False
                    return True
        return False

    def _succeeds(self, heir: Track, track: Track) -> bool:
        """Are they one die, of which the heir is the later sight?"""
        if track.judged or track.in_place or heir.key <= track.key:
            return False
        twice = track.superseded or heir.since <= track.until
        return twice and self._same_place(heir.spot, track.spot)

    def _half_shows(self, track: Track, spot: Spot) -> bool:
        """Is the find that die, half under a finger? One that is yet to be counted must be."""
        hidden = track.whereabouts is Whereabouts.HIDDEN
        return hidden and (
            self._counts(track) or spot.score < self._settings.whole * track.spot.score
        )

    def _counts(self, track: Track) -> bool:
        """A die that has lain long enough for that, and is yet to be accounted for."""
        lain = track.frames >= self._settings.least_frames
        return lain and not track.judged and track.readings.die is not None

    def _own_arrival(self, track: Track) -> Mapping[Arrival, float]:
        """A weaker find that overlaps a die seems to have come as that die did."""
        overlaps = any(
            other.spot.score > track.spot.score
            and distance(other.spot, track.spot) < self._settings.touching * other.spot.size
            for other in self.tracks
            if other.in_place
        )
        return {} if overlaps else track.arrival

    def _holds(self, look: Look, spot: Spot) -> bool:
        return look.hand_near(spot, 1) >= 2 * self._settings.covered
