"""How alike the faces in two dice's pictures are, however each has turned."""

import functools
from collections.abc import Sequence
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from scorekeeper.vision.reader.crops import CROP_MARGIN

_PIXELS = 48
_RINGS, _SPOKES = 6, 36
_REACH = 0.33
"""In die sizes. Further out are its sides and the table, which do not turn with the face."""
_SHIFTS, _SCALES = (0, -0.05, 0.05, -0.1, 0.1), (1, 0.9, 1.1)
"""No two boxes sit on their faces alike. The box as it is comes first."""
_GRAIN, _LIGHT = 0.8, 3
"""Blurs, in pixels. What is finer than one, or coarser than the other, is not of the pips."""
_ROUND_SHARE = 0.5
"""How much of each ring's mean is kept. All faces share the die's rim, but a 1 is only round."""

_Spectra = NDArray[np.complex64]


def likenesses(picture: bytes, others: Sequence[bytes]) -> NDArray[np.float32]:
    """Correlations, up to 1. The pictures are JPEGs, as followed dice have them."""
    spectra = _spectra(picture, len(_SCALES) * len(_SHIFTS) ** 2)
    products = spectra @ np.stack([_as_boxed(other) for other in others], 2)
    return np.asarray(2 * np.fft.irfft(products, 2 * _SPOKES, 0).max((0, 1)), np.float32)


@functools.lru_cache(maxsize=256)
def _as_boxed(picture: bytes) -> _Spectra:
    return _spectra(picture, 1)[:, 0].conj()


def _spectra(picture: bytes, placings: int) -> _Spectra:
    """Of rings about the face's middle, so that one product tries every turn."""
    whole = np.asarray(cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR), np.float32)
    small = cv2.resize(whole, (_PIXELS, _PIXELS), interpolation=cv2.INTER_AREA)
    marks = cv2.GaussianBlur(small, (0, 0), _GRAIN) - cv2.GaussianBlur(small, (0, 0), _LIGHT)
    places = _places()[: placings * _RINGS]
    samples = cv2.remap(marks, places[..., 0], places[..., 1], cv2.INTER_LINEAR)
    rings = np.asarray(samples, np.float32).reshape(placings, _RINGS, _SPOKES, 3)
    means = rings.mean(2, keepdims=True)
    rings -= (1 - _ROUND_SHARE) * means + _ROUND_SHARE * means.mean(1, keepdims=True)
    rings /= np.sqrt((rings**2).sum((1, 2, 3), keepdims=True)) + 1e-3
    spectra = np.fft.rfft(rings, axis=2).transpose(2, 0, 1, 3)
    return np.asarray(spectra.reshape(len(spectra), placings, -1), np.complex64)


@functools.cache
def _places() -> NDArray[np.float32]:
    """The x and y along each ring of each placing. The rings stand for equal areas."""
    radii = _REACH * np.sqrt((np.arange(_RINGS) + 0.5) / _RINGS)
    rings = radii[:, None] * np.exp(2j * np.pi * np.arange(_SPOKES) / _SPOKES)
    placed = [rings * scale + complex(x, y) for scale, x, y in product(_SCALES, _SHIFTS, _SHIFTS)]
    places = np.vstack(placed) * _PIXELS / CROP_MARGIN + (1 + 1j) * (_PIXELS - 1) / 2
    return np.stack([places.real, places.imag], 2).astype(np.float32)
