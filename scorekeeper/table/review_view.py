"""The review as people read it. A "point" of chance is one in a hundred."""

import math
from dataclasses import asdict

from scorekeeper.game.odds.coach import kept_dice
from scorekeeper.game.odds.review import Mistake, Review, ReviewedTurn, Stroke, TurningPoint
from scorekeeper.game.odds.winning import Choice
from scorekeeper.game.position import Position
from scorekeeper.game.words import dice_count
from scorekeeper.table.view import Json

MOMENTS_EACH = 3
_WORTH_A_MENTION = 0.005
_CLEARLY_MORE = 3
_PLAYERS_PRINTED, _LETTERS_PRINTED = 8, 16


def review_view(position: Position, review: Review) -> Json:
    rolls = [stroke for stroke in review.strokes if not stroke.typed]
    luckiest = max((s for s in rolls if s.points), key=lambda s: s.change, default=None)
    costliest = min((s for s in rolls if not s.points), key=lambda s: s.change, default=None)
    return {
        "over": position.over,
        "exact": review.exact,
        "players": [_player(position, review, index) for index in range(len(position.players))],
        "verdict": _verdict(position, review),
        "luckiest_roll": _moment(luckiest) if luckiest and luckiest.change > 0 else None,
        "costliest_farkle": _moment(costliest) if costliest and costliest.change < 0 else None,
        "unjudged_turns": sum(not turn.judged for turn in review.turns),
        "notes": _notes(position, review),
        "turns": [_turn(turn) for turn in review.turns],
    }


def printed_lines(seen: Json) -> list[str]:
    """What the card has room for."""
    players, lines = seen["players"], [seen["verdict"]]
    for label, key in (
        ("Luckiest roll", "luckiest_roll"),
        ("Costliest farkle", "costliest_farkle"),
    ):
        if moment := seen[key]:
            lines.append(
                f"{label}: {_isolated(players[moment['player']]['name'])}. {moment['text']}"
            )
    if len(players) <= _PLAYERS_PRINTED:
        figures = (
            f"{_isolated(player['name'][:_LETTERS_PRINTED])} "
            f"{swing(player['luck'])} and {swing(player['judgement'])}"
            for player in players
        )
        lines.append(f"Dice and choices, in points of chance: {' · '.join(figures)}.")
    return [line for line in lines if line]


def swing(change: float) -> str:
    hundredths = round(change * 100)
    return f"{hundredths:+}".replace("-", "\N{MINUS SIGN}") if hundredths else "0"


def _player(position: Position, review: Review, index: int) -> Json:
    luck, judgement = review.luck[index, index], review.judgement[index, index]
    mistakes = sorted((m for m in review.mistakes if m.player == index), key=lambda m: m.change)
    strokes = sorted((s for s in review.strokes if s.player == index), key=lambda s: -abs(s.change))
    # Dice nearly always swing more than choices do, but only a choice can be learnt from.
    lesson = [mistake for mistake in mistakes[:1] if -mistake.change >= _WORTH_A_MENTION]
    rest = sorted([*strokes, *mistakes[1:]], key=lambda moment: -abs(moment.change))
    moments = [*lesson, *(m for m in rest if abs(m.change) >= _WORTH_A_MENTION)][:MOMENTS_EACH]
    judged = any(turn.judged for turn in review.turns if turn.entry.player == index)
    return {
        "name": position.players[index].name,
        "start": float(review.start[index]),
        "luck": float(luck),
        "judgement": float(judgement),
        "others_luck": float(review.luck[:, index].sum() - luck),
        "others_judgement": float(review.judgement[:, index].sum() - judgement),
        "changes": float(review.changes[index]),
        "end": float(review.end[index]),
        "text": _summary(luck, judgement if judged else None),
        "mistakes": [_moment(mistake) for mistake in mistakes],
        "moments": [_moment(moment) for moment in sorted(moments, key=_when)],
    }


def _when(moment: TurningPoint) -> tuple[int, float, bool]:
    """The stake only rises in a turn, and a choice comes before the throw that it leads to."""
    if isinstance(moment, Stroke):
        return moment.turn, moment.stake, True
    assert isinstance(moment, Mistake)
    return moment.turn, moment.made.points if moment.made else math.inf, False


def _turn(turn: ReviewedTurn) -> Json:
    entry = turn.entry
    return {
        **{key: getattr(entry, key) for key in ("turn", "round", "player", "outcome", "points")},
        "rolls": [asdict(throw) for throw in turn.throws],
        "judged": turn.judged,
        "luck": float(turn.luck),
        "judgement": float(turn.judgement),
        "chances": turn.chances.tolist(),
    }


def _moment(moment: TurningPoint) -> Json:
    shown = {key: getattr(moment, key) for key in ("player", "turn", "round", "dice", "change")}
    if isinstance(moment, Stroke):
        return shown | {"kind": "luck", "text": f"Round {moment.round}: {_stroke(moment)}."}
    assert isinstance(moment, Mistake)
    return shown | {
        "kind": "choice",
        "cost": -moment.change,
        "made": _choice(moment.made),
        "better": _choice(moment.better),
        "text": f"Round {moment.round}: {_mistake(moment)}.",
    }


def _choice(choice: Choice | None) -> Json:
    if choice is None:
        return {"move": "pass", "keep": None}
    return {"move": choice.move, "keep": choice.keep and choice.keep.dice}


def _points(change: float) -> str:
    count = round(abs(change) * 100)
    return {0: "less than a point", 1: "1 point"}.get(count, f"{count} points")


def _stroke(stroke: Stroke) -> str:
    if stroke.wins:
        happened = "threw dice that win at once"
    elif stroke.points:
        happened = f"{'scored' if stroke.typed else 'threw'} {stroke.points:,}"
        happened += f" on top of {stroke.stake:,}" if stroke.stake else ""
    elif stroke.stake:
        happened = f"farkled with {stroke.stake:,} at stake"
    else:
        happened = "scored nothing" if stroke.typed else "farkled on the first throw"
    effect = "added {} of chance" if stroke.change > 0 else "cost {} of chance"
    return f"{happened}, which {effect.format(_points(stroke.change))}"


def _mistake(mistake: Mistake) -> str:
    made, better = mistake.made, mistake.better
    likelier = f"was {_points(mistake.change)} likelier to win"
    same_keep = made is None or made.keep == better.keep
    keeping = "" if same_keep or not better.keep else f"keeping {kept_dice(better.keep)} and "
    instead = {"bank": f"banking {better.points:,}", "roll": "rolling on", "pick_up": "picking up"}
    if made is None:
        return f"passed; {instead[better.move]} {likelier}"
    dice = dice_count(made.dice)
    if made.move == "pick_up":
        return f"picked up {dice}; starting afresh {likelier}"
    if better.move == "pick_up":
        return f"started afresh; picking up {likelier}"
    if made.move == "bank":
        return (
            f"banked {made.points:,} with {dice} left; {keeping}{instead[better.move]} {likelier}"
        )
    if made.keep and not same_keep:
        return f"kept {kept_dice(made.keep)} and rolled; {keeping}{instead[better.move]} {likelier}"
    return f"rolled {dice} with {made.points:,} at stake; banking {likelier}"


def _summary(luck: float, judgement: float | None) -> str:
    if abs(luck) < 2 * _WORTH_A_MENTION:
        dice = "The dice came out even"
    else:
        dice = f"The dice {'gave' if luck > 0 else 'took'} {_points(luck)} of chance"
    if judgement is None:
        return f"{dice}."
    if not judgement:
        return f"{dice}, and every choice was the best one."
    if judgement > -2 * _WORTH_A_MENTION:
        return f"{dice}, and the choices were as good as perfect."
    return f"{dice}, and other choices could have added {_points(judgement)}."


def _verdict(position: Position, review: Review) -> str | None:
    winner = position.winner
    if winner is None or position.solo or not review.turns:
        return None
    dice, choices = review.luck[:, winner].sum(), review.judgement[:, winner].sum()
    name = _isolated(position.side_of(winner).name)
    began = f"{name} began with a chance of {review.start[winner]:.0%}"
    if not any(turn.judged for turn in review.turns):
        return f"{began}. With only totals to go on, there is no telling luck from skill."
    if review.changes[winner] > max(dice, choices):
        headline = "It was settled away from the dice."
    elif dice > _CLEARLY_MORE * choices:
        headline = "It was mostly luck."
    else:
        headline = "It took luck and good choices." if dice > choices else "Good choices won it."
    by_dice = f"{'added' if dice >= 0 else 'took'} {_points(dice)} of chance"
    by_choices = f"{'added' if choices >= 0 else 'took'} {_points(choices)}"
    return f"{headline} {began}. All the dice {by_dice}, and all the choices {by_choices}."


def _notes(position: Position, review: Review) -> list[str]:
    notes = []
    if position.solo:
        return ["With nobody to beat, there are no chances to weigh."]
    if count := sum(not turn.judged for turn in review.turns):
        turns = "One turn was" if count == 1 else f"{count} turns were"
        notes.append(
            f"{turns} typed as one number or corrected. Such turns are left out of judgement, "
            "and count as luck."
        )
    if any(throw.dice is None for turn in review.turns for throw in turn.throws):
        notes.append("Where only the dice kept were entered, the keep is not judged.")
    if abs(review.changes).max() >= _WORTH_A_MENTION:
        notes.append("Adjustments, corrections and other changes at the table are counted apart.")
    if not review.exact:
        notes.append("This game is too large to solve exactly, so its chances are approximate.")
    return notes


def _isolated(name: str) -> str:
    """So that a name written from right to left does not turn the sentence round it."""
    return name if name.isascii() else f"\N{FIRST STRONG ISOLATE}{name}\N{POP DIRECTIONAL ISOLATE}"
