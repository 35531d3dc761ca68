"""Compares each look with the table as it was a moment ago, and sorts what is not the table into
hands, things in flight and things that have stopped.

The remembered table is renewed wherever nothing moves and no hand is, so no mistake outlasts the
gesture that caused it.
"""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from scorekeeper.vision.reading import Frame, Spot
from scorekeeper.vision.watcher.history import Box, Look, Pose, share_of
from scorekeeper.vision.watcher.motion import (
    Picture,
    Shift,
    Thumbnail,
    above,
    carried,
    closed,
    grown,
    noisiness,
    opened,
    relit,
    tinted_pixels,
    unlike,
)
from scorekeeper.vision.watcher.outlines import outlined_hands
from scorekeeper.vision.watcher.settings import Settings
from scorekeeper.vision.watcher.sway import Sway

_TICK_S = 0.02
"""How long each pixel has been still is kept in a byte, in these."""


class Scene:
    """Spots, boxes and sizes are in the frame's pixels."""

    def __init__(self, first: Thumbnail, settings: Settings) -> None:
        self._settings = settings
        self.thumbnail = first
        self._table: Picture = first.levels
        self._table_detail: Picture = first.detail
        """Kept apart, since the seams between parts renewed at different times would be detail."""
        self._drift: Shift | None = None
        """The camera's movement since the table was renewed. A move at each look would blur it."""
        self._renewed_s = 0.0
        self._nothing: Picture = np.zeros(first.levels.shape[:2], np.uint8)
        self._changed = self._things = self._solid = self._hands = self._nothing
        self._stopped = self._unsearched = self._nothing
        self._still_for = self._flown_ago = self._nothing + 255
        self._sway, self._pose = Sway(settings), Pose()
        self._width, self._grain = 1.0, settings.most_noisiness
        self.quiet_s = 0.0
        """How long nothing has moved."""
        self.arrivals: list[Spot] = []
        """Things like a die in size that have come and stopped, whatever the locator says."""

    def advance(
        self,
        frame: Frame,
        thumbnail: Thumbnail,
        time: float,
        unseen_s: float,
        die_size: float,
        lying: Sequence[Spot],
    ) -> Look:
        """`lying` is the dice that were at rest in the last look."""
        settings, before = self._settings, self.thumbnail
        self.thumbnail, self._width = thumbnail, die_size * thumbnail.scale
        old, shading, dice = before.detail, before.shading, self._discs(lying, 0.55)
        hands = grown(self._hands, 9)
        shift = self._sway.shift(before, thumbnail, unseen_s, hands, self._still_s, lying)
        if shift is not None:
            old = carried(old, shift, onto=thumbnail.detail)
            shading = carried(shading, shift, onto=thumbnail.shading)
            dice = carried(dice, shift, self._nothing, smooth=False)
            self._follow_camera(shift)
        grain = noisiness(old, thumbnail.detail, settings)
        grain = self._grain = min(grain, self._grain * settings.noise_growth)
        self._changed = unlike(old, thumbnail, settings.change_levels * grain, settings)
        step_s = min(unseen_s, settings.blink_s)
        ticks = np.array([float(max(1, round(step_s / _TICK_S)))])
        swept = self._swept(shading)
        moved = swept | grown(self._changed, 3)
        self._still_for = cv2.add(self._still_for, ticks) & ~moved
        self._flown_ago = cv2.add(self._flown_ago, ticks)
        (table, table_detail), was = self._table_now(), self._things
        foreign = self._compare(table, table_detail, grain)
        self._unsearched = self._unsearched | self._changed | (self._things & ~was)
        thick = opened(swept, 1.5 * self._width)
        flying = self._sort(self._things & ~dice, table_detail, foreign, thick)
        stirred = cv2.countNonZero(self._changed & self._things) >= self._least_pixels
        self.quiet_s = 0 if stirred or flying else self.quiet_s + step_s
        self._renewed_s += step_s
        if self._drift is None or not self._hands.any() or self._renewed_s >= settings.renew_s:
            self._renew(table, table_detail, dice, foreign)
        return Look(frame, time, unseen_s, self._pose, self._hands, self._hands | thick, flying)

    def places_to_search(self) -> list[Box]:
        """Where something has stopped since this was last asked."""
        stopped: Picture = self._stopped & self._unsearched
        places = []
        if cv2.countNonZero(stopped) >= self._least_pixels:
            _, _, stats, _ = cv2.connectedComponentsWithStats(
                grown(stopped, 1.5 * self._width), ltype=cv2.CV_16U
            )
            for left, top, across, down, _ in stats[1:].tolist():
                part = np.s_[top : top + down, left : left + across]
                if cv2.countNonZero(stopped[part]) >= self._least_pixels:
                    places.append(self._box(left, top, across, down))
                    self._unsearched[part] &= ~stopped[part]
        return places

    def is_new(self, spot: Spot) -> bool:
        """Has something come to this place, or is it only the table's own pattern?"""
        return share_of(self._things, spot, 0.35, self.thumbnail.scale) > 0.25

    def centred(self, spot: Spot) -> Spot:
        """The spot, moved to the middle of whatever has come within its reach."""
        scale, reach = self.thumbnail.scale, 0.7 * spot.size
        left, top = (max(0, round((each - reach) * scale)) for each in (spot.x, spot.y))
        side = round(2 * reach * scale)
        rows, columns = np.nonzero(self._things[top : top + side, left : left + side])
        if not len(rows):
            return spot
        x, y = (float(each.mean() + 0.5) / scale for each in (left + columns, top + rows))
        return replace(spot, x=x, y=y)

    def is_solid(self, spot: Spot) -> bool:
        """Is what came there more than a shadow?"""
        return share_of(self._solid, spot, 0.35, self.thumbnail.scale) > 0.25

    def changed_near(self, spot: Spot) -> bool:
        return share_of(self._changed, spot, 0.6, self.thumbnail.scale) > 0

    def moved_near(self, spot: Spot) -> bool:
        """Has anything moved around it since the table there was last renewed?"""
        lately = ~self._lain(self._settings.settles_s)
        return share_of(lately, spot, 2, self.thumbnail.scale) > self._settings.covered

    @property
    def _least_pixels(self) -> float:
        return self._settings.least_thing * self._width**2

    def _still_s(self) -> Picture:
        return ~grown(~self._still_for, 9) * np.float32(_TICK_S)

    def _follow_camera(self, shift: Shift) -> None:
        self._still_for, self._flown_ago, self._unsearched = (
            carried(mask, shift, onto=mask, smooth=False)
            for mask in (self._still_for, self._flown_ago, self._unsearched)
        )
        self._drift = shift if self._drift is None else shift @ np.vstack([self._drift, [0, 0, 1]])
        turn, slid = complex(*shift[:, 0]), complex(*shift[:, 2]) / self.thumbnail.scale
        self._pose = Pose(turn * self._pose.turn, turn * self._pose.shift + slid)

    def _swept(self, shading: Picture) -> Picture:
        """A mask of where the light changed far more than it did elsewhere."""
        change = cv2.addWeighted(self.thumbnail.shading, 1, shading, -1, 128)
        sample, limit = np.sort(change[3::8, 3::8], axis=None), self._settings.sweep_levels
        usual = int(sample[len(sample) // 2])
        return cv2.bitwise_not(cv2.inRange(change, usual - limit, usual + limit))

    def _table_now(self) -> tuple[Picture, Picture]:
        """The remembered table and its detail, from where the camera is and in the light it has."""
        now, table, detail = self.thumbnail, self._table, self._table_detail
        if self._drift is not None:
            table = carried(table, self._drift, onto=now.levels)
            detail = carried(detail, self._drift, onto=now.detail)
        return relit(table, now.levels, ~self._hands), detail

    def _compare(self, table: Picture, table_detail: Picture, grain: float) -> Picture:
        """Marks as things what differs from the table in detail or hue, as no soft shadow does.

        Gives a mask of all that differs from it.
        """
        settings, now = self._settings, self.thumbnail.levels
        limit = settings.change_levels * grain
        sharp = unlike(table_detail, self.thumbnail, limit, settings)
        # The contrast of the table beside a thing changes too, though the table itself does not.
        foreign = above(cv2.absdiff(now, table), limit)
        tinted = tinted_pixels(table, now, settings, grain)
        self._solid = tinted | above(cv2.subtract(now, table), 3 * limit)
        things = (tinted | sharp) & foreign
        if max(self.thumbnail.light) < settings.dim_level:
            gain = cv2.subtract(self.thumbnail.shading, cv2.cvtColor(table, cv2.COLOR_BGR2GRAY))
            things |= opened(cv2.inRange(gain, settings.bright_levels, 255), self._width)
        things |= outlined_hands(
            self.thumbnail, table, table_detail, foreign, things, self._width, settings
        )
        self._things = closed(things, 0.4 * self._width + 1)
        return foreign

    def _sort(
        self, things: Picture, table_detail: Picture, foreign: Picture, thick: Picture
    ) -> tuple[Box, ...]:
        settings, area = self._settings, self._width**2
        self._hands = self._stopped = self._nothing
        self.arrivals = []
        if cv2.countNonZero(things) < self._least_pixels:
            return ()
        height, width = things.shape
        _, labels, stats, _ = cv2.connectedComponentsWithStats(things, ltype=cv2.CV_16U)
        hands, small, flying = self._nothing.copy(), self._nothing.copy(), []
        for label in np.flatnonzero(stats[1:, 4] >= self._least_pixels) + 1:
            left, top, across, down, pixels = stats[label].tolist()
            part = np.s_[top : top + down, left : left + across]
            thing: Picture = (labels[part] == label).view(np.uint8) * np.uint8(255)
            moving = cv2.countNonZero(thing & self._changed[part]) >= settings.least_stir * area
            at_edge = min(left, top, width - left - across, height - top - down) <= 1
            # A hand of the table's own colour shows only its outline.
            bulk = max(pixels, 0.3 * across * down if at_edge else 0) / area
            large = bulk >= (settings.least_arm if at_edge else settings.least_hand)
            if max(across, down) >= settings.hand_length * self._width:
                large |= cv2.countNonZero(thing & thick[part]) > pixels / 4
            if large and (moving or at_edge):
                hands[part] |= thing
            if bulk < settings.most_heap and min(across, down) >= 0.4 * self._width:
                small[part] |= thing
                box = self._box(left, top, across, down)
                if moving and not large:
                    flying.append(box)
                    self._flown_ago[part] = 0
                elif max(across, down) < 3 * self._width:
                    self._note_arrival(thing, left, top, table_detail)
        if hands.any():
            self._hands = self._filled(hands, foreign)
            flurry = cv2.inRange(self._flown_ago, 0, settings.flurry_s / _TICK_S)
            flying = [box for box in flying if not self._under_hand(box)]
            small |= hands & grown(flurry, 2 * self._width)
        self._stopped = small & ~grown(self._changed, 3)
        return tuple(flying)

    def _note_arrival(self, thing: Picture, left: int, top: int, table_detail: Picture) -> None:
        part = np.s_[top : top + thing.shape[0], left : left + thing.shape[1]]
        if _contrast(self.thumbnail.detail[part], thing) < _contrast(table_detail[part], thing):
            return  # The trace of something that has gone.
        solid = thing & self._solid[part]
        shadow = cv2.countNonZero(solid) < self._least_pixels
        x, y, across, down = cv2.boundingRect(thing if shadow else solid)
        spot = self._box(left + x, top + y, across, down).middle(self._width / self.thumbnail.scale)
        self.arrivals.append(spot if shadow else replace(spot, score=self._settings.solid_score))

    def _under_hand(self, box: Box) -> bool:
        middle = box.middle(self._width / self.thumbnail.scale)
        return share_of(self._hands, middle, 1, self.thumbnail.scale) > 0.5

    def _filled(self, hands: Picture, foreign: Picture) -> Picture:
        narrow, wide = (closed(hands, gap * self._width) for gap in (1, self._settings.hand_width))
        return narrow | (wide & foreign)

    def _renew(self, table: Picture, detail: Picture, dice: Picture, foreign: Picture) -> None:
        settings = self._settings
        kept = ~self._lain(settings.settles_s)
        kept |= self._stopped & self._unsearched & ~self._lain(2 * settings.settles_s)
        if self._hands.any():
            kept |= self._hands & grown(~self._lain(settings.arm_settles_s), 3 * self._width)
        kept = grown(kept & grown(foreign | self._hands, 5), 3)
        kept &= ~(dice & ~self._hands & ~self._changed)
        self._table = cv2.copyTo(table, kept, self.thumbnail.levels.copy())
        self._table_detail = cv2.copyTo(detail, kept, self.thumbnail.detail.copy())
        self._drift, self._renewed_s = None, 0

    def _lain(self, seconds: float) -> Picture:
        return cv2.inRange(self._still_for, seconds / _TICK_S, 255)

    def _discs(self, spots: Sequence[Spot], reach: float) -> Picture:
        discs, scale = self._nothing.copy(), self.thumbnail.scale
        for spot in spots:
            centre = int(spot.x * scale), int(spot.y * scale)
            cv2.circle(discs, centre, round(reach * spot.size * scale), (255,), cv2.FILLED)
        return discs

    def _box(self, left: int, top: int, across: int, down: int) -> Box:
        return Box(
            *(edge / self.thumbnail.scale for edge in (left, top, left + across, top + down))
        )


def _contrast(detail: Picture, mask: Picture) -> float:
    return sum(cv2.mean(cv2.absdiff(detail, np.full(4, 128.0)), mask))
