"""Fits the probabilities behind `sure`: `python -m calibration.thresholds FOLDER...`."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import click
import numpy as np
from numpy.random import Generator
from tqdm import tqdm

from calibration.rigs.hard_pictures import LOGO_FACE, Truth, filmed, hard_pictures
from models.training.labels import HELD_OUT, read_labels
from scorekeeper.resources import MODELS_DIR
from scorekeeper.vision.doubt import SURE
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.reader.calibration import Calibration, Clues, chance
from scorekeeper.vision.reader.candidates import Candidate
from scorekeeper.vision.reader.company import BY_ITSELF
from scorekeeper.vision.reader.evidence import IN_FRAME, Evidence, taken_for_a_die
from scorekeeper.vision.reader.fusion import followed_clues, fuse
from scorekeeper.vision.reader.lighting import lighting_clues
from scorekeeper.vision.reading import Die, Frame, Spot
from scorekeeper.vision.watcher import Settings
from scorekeeper.vision.watcher.patches import find, patch_at

_UNFITTED = Calibration(
    die={"bias": 0, "classifier": 0.7, "locator": 0.7},
    company=BY_ITSELF,
    face={"bias": 0, "classifier": 1},
    complete={"bias": 5},
    followed={"bias": 0, "usual_look": 1},
)
"""Guides the search for candidates while fitting, so that no fit depends on the one before."""
USUAL = "damiantab"
"""The held-out source that is most like a family's table."""
_USUAL_TIMES = 4
"""It counts this many times as much as all the others, which are far harder than most tables."""
_USUAL_TIMES_IF_OVERLOOKED = 1
"""Next to none of its dice are overlooked, and to go by that would let such readings pass."""
_USUAL_ROUNDS = 3
"""So it is spoiled so many times over for a fit, or a few chance misses would decide that."""
_RIDGE = 5.0
"""With less, the usual source's few mistakes swing the weights from one fit to the next."""
_FILMED_SHARE = 0.4
_WATCHER = Settings()
_BANDS = 0, 0.5, 0.8, 0.9, SURE, 0.99, 1

Lesson = tuple[Clues, bool]


@dataclass(frozen=True)
class Case:
    truth: Truth
    candidates: list[Candidate]
    glances: list[list[Candidate]]
    """For each die, the watcher's looks at it in a video of the picture, if it was filmed."""
    lighting: Clues

    def evidence(self, calibration: Calibration) -> Evidence:
        weighed = [replace(candidate, weights=calibration.die) for candidate in self.candidates]
        return Evidence(weighed, calibration, self.truth.logo, lighting=self.lighting)

    def followed(self, calibration: Calibration) -> Iterator[list[Die]]:
        for glances in self.glances:
            yield [taken_for_a_die(each, calibration, self.truth.logo) for each in glances]


def gather(rng: Generator, reader: Reader, frame: Frame, truth: Truth) -> Case:
    glances = []
    if truth.dice is not None and len(truth.dice) and rng.random() < _FILMED_SHARE:
        film = list(filmed(rng, frame, int(rng.integers(1, _WATCHER.stacked + 1))))
        spots = reader.locate(film[0], float(np.median(truth.dice[:, 2])))
        glances = [_glances(rng, reader, film, spot) for spot in spots if truth.value_at(spot)]
    return Case(truth, reader.gather(frame), glances, lighting_clues(frame))


def _glances(rng: Generator, reader: Reader, film: list[Frame], spot: Spot) -> list[Candidate]:
    """As the watcher takes them: at one frame, and then at the average of all, in other views."""
    patch = patch_at(film[0], spot)
    others = [(frame, find(frame, spot, patch).spot) for frame in film[1:]]
    views = range(rng.choice([_WATCHER.least_looks, _WATCHER.views * _WATCHER.best_looks]))
    return [reader.glance(film[0], spot, view, others if view else ()) for view in views]


def regress(lessons: Iterable[tuple[Clues, bool, float]], expected: Clues) -> Clues:
    """Weighted logistic regression, by Newton's method, drawn towards the expected weights."""
    clues, answers, counts = zip(*lessons, strict=True)
    inputs = np.array([[1, *each.values()] for each in clues], float)
    counted, weights = inputs.T * counts, np.zeros(inputs.shape[1])
    names = ["bias", *clues[0]]
    prior = np.array([expected.get(name, 0) for name in names])
    for _ in range(30):
        chances = (1 + np.tanh(inputs @ weights / 2)) / 2
        slope = counted @ (chances - answers) + _RIDGE * (weights - prior)
        curve = (counted * chances * (1 - chances)) @ inputs + _RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curve, slope)
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def _counted_once(
    lessons: Sequence[Lesson], unfitted: Clues, count: float
) -> Iterator[tuple[Clues, bool, float]]:
    """A picture's like mistakes count as one: forty tomatoes taken for 1s spoil one reading."""
    for answer in (False, True):
        alike = [clues for clues, right in lessons if right == answer]
        mistakes = sum(abs(answer - chance(unfitted, clues)) for clues in alike)
        yield from ((clues, answer, count / max(1, mistakes)) for clues in alike)


def _counts(cases: Sequence[Case], usual: str, times: float) -> dict[str, float]:
    """For a picture of each source. Apart from the usual one, sources count alike."""
    sizes = Counter(case.truth.source for case in cases)
    shares = dict.fromkeys(sizes, 1) | {usual: times * max(1, len(sizes) - 1)}
    total = sum(shares[source] for source in sizes)
    return {source: shares[source] / total * len(cases) / size for source, size in sizes.items()}


def _telling(case: Case, candidate: Candidate) -> bool:
    """Nothing is learned from a die that nobody could read, or that is mostly out of view.

    Nor from a photo whose boxes may leave dice out: it could only ever answer yes.
    """
    value = case.truth.value_at(candidate.spot)
    return case.truth.all_boxed and (value is None or (value > 0 and candidate.margin > IN_FRAME))


def _die_lessons(case: Case, calibration: Calibration) -> Iterator[Lesson]:
    for candidate in case.candidates:
        value = case.truth.value_at(candidate.spot)
        # A loose box on a real die is neither a die nor a false one.
        if _telling(case, candidate) and (value or not case.truth.on_a_die(candidate.spot)):
            yield candidate.clues, value is not None


def _company_lessons(case: Case, calibration: Calibration) -> Iterator[Lesson]:
    evidence = case.evidence(calibration)
    for place in evidence.places:
        if _telling(case, place):
            yield evidence.company.clues(place), case.truth.value_at(place.spot) is not None


def _face_lessons(case: Case, calibration: Calibration) -> Iterator[Lesson]:
    evidence = case.evidence(calibration)
    read = {(die.x, die.y): die.value for die in evidence.reading().dice}
    for die in evidence.dice:
        if value := case.truth.value_at(die.spot):
            yield evidence.face_clues(die), read[die.spot.x, die.spot.y] == value


def _complete_lessons(case: Case, calibration: Calibration) -> Iterator[Lesson]:
    evidence = case.evidence(calibration)
    if evidence.dice and case.truth.values is not None:
        reading = evidence.reading()
        noticed: list[Die | Spot] = [*reading.dice, *reading.suspects]
        real = sum(case.truth.value_at(place) is not None for place in noticed)
        yield evidence.complete_clues(), real >= len(case.truth.values)


def _followed_lessons(case: Case, calibration: Calibration) -> Iterator[Lesson]:
    for looks in case.followed(calibration):
        die = fuse(looks, calibration.followed)
        yield followed_clues(looks), die.value == case.truth.value_at(die)


def fit(cases: Sequence[Case], usual: str = USUAL) -> Calibration:
    """Each question is fitted on the answers to those before it."""
    calibration = _UNFITTED
    boxed = [case for case in cases if case.truth.dice is not None]
    for question, lessons in {
        "die": _die_lessons,
        "company": _company_lessons,
        "face": _face_lessons,
        "complete": _complete_lessons,
        "followed": _followed_lessons,
    }.items():
        times = _USUAL_TIMES_IF_OVERLOOKED if question == "complete" else _USUAL_TIMES
        counts = _counts(boxed, usual, times)
        unfitted = prior = getattr(_UNFITTED, question)
        taught = [(list(lessons(case, calibration)), counts[case.truth.source]) for case in boxed]
        if question in ("company", "complete"):
            # The usual source has too few faint or overlooked dice to show what gives one away.
            prior = regress(((*lesson, 1) for each, _ in taught for lesson in each), unfitted)
        counted = (
            lesson for each, count in taught for lesson in _counted_once(each, unfitted, count)
        )
        calibration = replace(calibration, **{question: regress(counted, prior)})
    return calibration


def without_pips(case: Case) -> Case:
    def blind(candidates: list[Candidate]) -> list[Candidate]:
        return [replace(candidate, pips=None) for candidate in candidates]

    glances = [blind(each) for each in case.glances]
    return replace(case, candidates=blind(case.candidates), glances=glances)


def _outcome(name: str, cases: Sequence[Case], calibration: Calibration) -> str:
    readings = [(case.evidence(calibration).reading(), case.truth.values) for case in cases]
    right = sum(reading.values == values for reading, values in readings)
    sure = [reading.values == values for reading, values in readings if reading.sure]
    return f"{name:<24}{len(cases):>8}{right:>7}{len(sure):>6}{sure.count(False):>16}"


def _reliability(name: str, outcomes: Sequence[tuple[float, bool]]) -> Iterator[str]:
    yield f"\n{name:<24}  number   said  right"
    for low, high in pairwise(_BANDS):
        if band := [outcome for outcome in outcomes if low < outcome[0] <= high]:
            said, right = map(fmean, zip(*band, strict=True))
            yield f"{f'{low:.2f} to {high:.2f}':<24}{len(band):>8}{said:>7.1%}{right:>7.1%}"


def report(cases: Sequence[Case], calibration: Calibration, usual: str) -> Iterator[str]:
    fair = [case for case in cases if case.truth.values]
    yield "                        pictures  right  sure  sure but wrong"
    for source, kind in dict.fromkeys((case.truth.source, case.truth.kind) for case in fair):
        alike = [case for case in fair if (case.truth.source, case.truth.kind) == (source, kind)]
        yield _outcome(f"{source} {kind}".strip(), alike, calibration)
    yield _outcome("all with dice", fair, calibration)
    blind = fit([without_pips(case) for case in cases], usual)
    yield _outcome("refitted without pips", [without_pips(case) for case in fair], blind)
    yield _outcome("no dice", [case for case in cases if case.truth.values == []], calibration)
    readings = [(case.evidence(calibration).reading(), case.truth.values) for case in fair]
    yield from _reliability(
        "readings", [(r.probability, r.values == v) for r, v in readings if r.dice]
    )
    followed = [
        (die.probability, die.value == case.truth.value_at(die))
        for case in cases
        for die in (fuse(each, calibration.followed) for each in case.followed(calibration))
    ]
    yield from _reliability("followed dice", followed)


@click.command(context_settings={"show_default": True})
@click.argument("folders", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--source", "sources", multiple=True, default=HELD_OUT, help="A held-out subfolder.")
@click.option("--usual", default=USUAL, help="The source that makes up most of the fit.")
@click.option("--scenes", default=1500, type=click.IntRange(min=0), help="Renders to add.")
@click.option("--models", default=MODELS_DIR, type=click.Path(exists=True, path_type=Path))
@click.option("--measure", is_flag=True, help="Fit nothing: try the fit on fresh pictures.")
@click.option("--seed", default=1, type=click.IntRange(min=1), help="Of those fresh pictures.")
def main(
    folders: tuple[Path, ...],
    sources: tuple[str, ...],
    usual: str,
    scenes: int,
    models: Path,
    measure: bool,
    seed: int,
) -> None:
    """Fit thresholds.json on the sources in FOLDERS that the models were not trained on."""
    labels = [label for each in folders for label in read_labels(each) if label.source in sources]
    if not labels:
        raise click.ClickException(f"There are no photos from {', '.join(sources)}")
    if not measure:
        labels += [label for label in labels if label.source == usual] * (_USUAL_ROUNDS - 1)
    reader = Reader(models, LOGO_FACE, calibration=None if measure else _UNFITTED)
    rng = np.random.default_rng(seed if measure else 0)
    pictures = tqdm(hard_pictures(rng, labels, scenes, reader), "Reading", mininterval=5)
    cases = [gather(rng, reader, frame, truth) for frame, truth in pictures]
    calibration = reader.calibration
    if not measure:
        calibration = fit(cases, usual)
        (models / "thresholds.json").write_text(json.dumps(asdict(calibration), indent=2) + "\n")
    click.echo("\n".join(report(cases, calibration, usual)))


if __name__ == "__main__":
    main()
