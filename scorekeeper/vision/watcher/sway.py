"""Fits the camera's own movement to whatever landmarks the table has.

A bare table has few, and a stripe tells only of movement across it. So a corner gives a bearing
for each direction in which it is seen again: two for a die, one for a stripe, and none for noise.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from scorekeeper.vision.reading import Spot
from scorekeeper.vision.watcher.motion import Picture, Shift, Thumbnail
from scorekeeper.vision.watcher.settings import Settings

_CORNERS = 36
_WINDOW = 15
_AROUND = np.dstack(np.meshgrid(*[np.arange(-7, 8, 2, dtype=np.float32)] * 2))
_INSET = 11
_STRIPE = 0.03
"""A direction with less than this share of the other's contrast runs along a stripe."""
_SLIP = 2
_GUESSES = 12
_STIFFNESS = np.diag([0.002, 0.002, 0.15, 0.15])
"""Against sliding along stripes; and against zooming and turning, which no lone landmark shows."""


class _Bearings(NamedTuple):
    effects: Picture
    """What each would show of a unit of the camera's slide across, slide down, zoom and turn."""
    moved: Picture
    trust: Picture
    steps: Picture
    """For each corner, as much of its movement as its bearings tell. The best known come first."""


class Sway:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._steady_s, self._top_speed = math.inf, 0.0
        self._time = self._tried_at = 0.0
        self._step: Picture = np.zeros(2)
        """The last. A quick pan over a fine texture is followed only from such a start."""

    def shift(
        self,
        before: Thumbnail,
        after: Thumbnail,
        step_s: float,
        hands: Picture,
        still_s: Callable[[], Picture],
        dice: Sequence[Spot],
    ) -> Shift | None:
        """How the picture slid. None if the camera held still, or nothing shows that it did not.

        `still_s` says how long each pixel of the earlier picture had kept its place on the table.
        `dice` lay there, and are in the frame's pixels.
        """
        settings = self._settings
        self._steady_s += step_s
        self._top_speed *= math.exp(-step_s / settings.top_speed_s)
        going, self._step = self._step, np.zeros(2)
        standing = self._steady_s > settings.standing_s
        self._time += min(step_s, settings.gap_s)
        if standing and self._still_stands(before, after, hands, dice):
            return None
        self._tried_at = self._time
        start, end = _followed_corners(before.grey, after.grey, ~hands, going)
        stayed = np.hypot(*(end - start).T) < settings.least_shift
        if 2 * stayed.sum() >= len(stayed):
            return None
        columns, rows = start.astype(int).T
        lain_s = still_s()[rows, columns]
        weights = np.clip(lain_s / settings.landmark_s, settings.weak_landmark, 1)
        middle = np.array(hands.shape[::-1]) / 2
        bearings = _bearings(before.grey, after.grey, start, end, weights, settings)
        fit, support = _fit(bearings, settings)
        speed = math.hypot(*fit[:2]) / step_s
        haste = max(0, speed - self._top_speed) / settings.sway_speed
        if support < (settings.first_bearings if standing else settings.least_bearings) + haste**2:
            return None
        self._steady_s, self._top_speed = 0, max(speed, self._top_speed)
        self._step = fit[:2]
        zoom, turn = fit[2:] / middle.max()
        change = np.array([[zoom, -turn], [turn, zoom]])
        return np.column_stack([np.eye(2) + change, fit[:2] - change @ middle])

    def _still_stands(
        self, before: Thumbnail, after: Thumbnail, hands: Picture, dice: Sequence[Spot]
    ) -> bool:
        """Whether it is safe to spare the fit."""
        settings = self._settings
        if dice:
            return _dice_stayed(before, after, dice, hands, settings)
        lately = settings.standing_s < self._time < self._tried_at + settings.retry_s
        return lately and _little_changed(before, after, hands, settings)


def _little_changed(
    before: Thumbnail, after: Thumbnail, hands: Picture, settings: Settings
) -> bool:
    """Of the table's contrast, clear of any hand. A jolt changes nearly all of it."""
    old, table = before.grey, ~hands
    contrast = cv2.norm(old, np.full_like(old, 128), cv2.NORM_L2, table)
    noise = settings.clean_noise * math.sqrt(old.size)
    return bool(
        cv2.norm(old, after.grey, cv2.NORM_L2, table) < max(settings.jolt * contrast, noise)
    )


def _dice_stayed(
    before: Thumbnail, after: Thumbnail, dice: Sequence[Spot], hands: Picture, settings: Settings
) -> bool:
    """Most of those clear of a hand. They are the best of landmarks, and far the cheapest."""
    stayed = []
    for die in dice:
        x, y, half = (round(each * before.scale) for each in (die.x, die.y, 0.6 * die.size))
        part = np.s_[max(0, y - half) : y + half + 2, max(0, x - half) : x + half + 2]
        old = before.grey[part]
        if min(old.shape) > 1 and not hands[part].any():
            slope = min(cv2.norm(old[1:], old[:-1]), cv2.norm(old[:, 1:], old[:, :-1]))
            stayed.append(cv2.norm(old, after.grey[part]) < settings.least_shift * slope)
        if stayed == [True, True]:
            break
    return 2 * sum(stayed) > len(stayed)


def _followed_corners(
    old: Picture, new: Picture, table: Picture, going: Picture
) -> tuple[Picture, Picture]:
    """Faint ones too, since the strongest are those of the dice."""
    half, mask = cv2.resize(old, None, fx=0.5, fy=0.5), cv2.resize(table, None, fx=0.5, fy=0.5)
    corners = cv2.goodFeaturesToTrack(half, _CORNERS, 0.002, 8, mask=mask)
    if corners is None:
        return np.zeros((0, 2)), np.zeros((0, 2))
    # Where the picture's edge cuts a stripe there seems to be a corner, so look further in.
    inset = min(_INSET, min(old.shape) // 2)
    start = (2 * corners[:, 0]).clip(inset, np.array(old.shape[::-1], np.float32) - inset)
    end, found, _ = cv2.calcOpticalFlowPyrLK(
        old,
        new,
        start,
        start + going.astype(np.float32),
        winSize=(_WINDOW, _WINDOW),
        maxLevel=2,
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03),
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        minEigThreshold=1e-6,
    )
    followed = found.ravel() == 1
    return start[followed], end[followed]


def _bearings(
    old: Picture, new: Picture, start: Picture, end: Picture, weights: Picture, settings: Settings
) -> _Bearings:
    was, now = _slopes(old, start), _slopes(new, end)
    energy, directions = np.linalg.eigh(was @ was.transpose(0, 2, 1))
    directions = directions.transpose(0, 2, 1)
    was, now = directions @ was, directions @ now
    likeness = (was * now).sum(2) / np.sqrt(np.abs(energy) * (now * now).sum(2) + 1)
    trust = np.clip(5 * (likeness - settings.seen_again), 0, 1) * (energy > _STRIPE * energy[:, 1:])
    # A fine weave is seen again a thread further on too, so coarser landmarks count for more.
    coarse = (_slopes(cv2.blur(old, (5, 5)), start) ** 2).sum((1, 2)) / (energy.sum(1) + 1)
    trust *= (weights * np.minimum(coarse / settings.coarse, 1) ** 2)[:, None]
    moved = (directions @ (end - start)[..., None])[..., 0]
    steps = ((moved * (trust > 0))[:, None] @ directions)[:, 0]
    # A stripe's direction is known only roughly, so a long slip along it spoils its bearing.
    trust /= 1 + ((end - start - steps) ** 2).sum(1, keepdims=True) / _SLIP**2
    middle = np.array(old.shape[::-1]) / 2
    x, y = ((start - middle) / middle.max()).T[..., None]
    across, down = directions.transpose(2, 0, 1)
    effects = np.stack([across, down, across * x + down * y, down * x - across * y], -1)
    best_known = np.argsort(-trust.sum(1), kind="stable")
    return _Bearings(effects.reshape(-1, 4), moved.ravel(), trust.ravel(), steps[best_known])


def _slopes(grey: Picture, places: Picture) -> Picture:
    """For each place, the gradients around it: across, and down."""
    grid = (places[:, None, None] + _AROUND).reshape(-1, len(_AROUND), 2)
    windows = cv2.remap(grey, grid, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    windows = windows.reshape(len(places), *_AROUND.shape[:2]).astype(np.float32)
    falling = windows[:, 1:, 1:] - windows[:, :-1, :-1]
    rising = windows[:, :-1, 1:] - windows[:, 1:, :-1]
    return np.stack([falling + rising, falling - rising], 1).reshape(len(places), 2, -1)


def _fit(bearings: _Bearings, settings: Settings) -> tuple[Picture, float]:
    """The movement that most bearings agree on, and their weight: 0 if it is no movement."""
    effects, moved, trust, steps = bearings

    def agreeing(fits: Picture, slack: float = 1) -> Picture:
        return trust * np.exp(-(((fits @ effects.T - moved) / slack / settings.bearing_error) ** 2))

    fits = steps[:_GUESSES] @ np.eye(2, 4)
    for slack in 3, 2, 1:
        counted = agreeing(fits, slack)[:, None] * effects.T
        fits = np.linalg.solve(counted @ effects + _STIFFNESS, counted @ moved[:, None])[..., 0]
    fit = fits[agreeing(fits).sum(1).argmax()]
    agree, still = agreeing(fit), agreeing(np.zeros(4))
    explains = 4 * agree @ (effects @ fit - moved) ** 2 < agree @ moved**2
    gained, lost = ((a - b).clip(0).sum() for a, b in ((agree, still), (still, agree)))
    moves = gained > 2 * lost and np.linalg.norm(fit) >= settings.least_shift
    return fit, float(agree.sum()) if explains and moves else 0
