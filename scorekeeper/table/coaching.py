"""The coach's advice as the screens get it: one plain sentence, and the numbers behind it."""

from scorekeeper.game.odds.coach import Advice, sentence
from scorekeeper.game.odds.winning import Choice, Move, Prospects, contested
from scorekeeper.game.position import Position
from scorekeeper.game.scoring import Keep
from scorekeeper.game.selection import positions_in
from scorekeeper.game.words import dice_count
from scorekeeper.table.view import Json

_SMALL_RISK = 0.2


def for_points(position: Position, advice: Advice) -> Json:
    plan = advice.plan
    return {
        "goal": advice.goal,
        "advice": advice.move,
        **_keep(position, plan.keep),
        "farkle_chance": plan.risk,
        "bank": plan.bank,
        "roll": plan.roll,
        "pick_up": plan.pick_up and plan.pick_up.roll,
        "lead_chance": advice.lead_chance,
        "text": advice.text,
    }


def points_text(position: Position, advice: Advice) -> str:
    """Unlike the advice's own text, it names no bank that differs from the Bank button's."""
    plan = advice.plan
    if advice.goal == "lead" or advice.move != "roll" or plan.pick_up:
        return advice.text
    worth = f"that averages {plan.roll:,.0f}" if plan.roll > 0 else "it is the best hope"
    reason = _compulsion(position, plan.keep, plan.points) or worth
    return sentence(plan.keep, f"roll {dice_count(plan.dice)}: {reason}.")


def for_the_win(position: Position, found: Prospects, points_advice: Advice) -> Json:
    advice = found.advice
    moves: tuple[Move, ...] = ("bank", "roll", "pick_up")
    best = {move: found.best(move) for move in moves}
    text = _win_text(position, found, points_advice) if contested(position) else None
    return {
        "chances": found.chances.tolist(),
        "exact": found.exact,
        "advice": advice.move,
        **_keep(position, advice.keep),
        **{move: choice and choice.chance for move, choice in best.items()},
        "farkle_chance": advice.farkle_chance,
        "banks": [
            {
                "points": choice.points,
                "dice": choice.keep and choice.keep.dice,
                "chance": choice.chance,
            }
            for choice in found.choices
            if choice.move == "bank"
        ],
        "text": text or points_text(position, points_advice),
    }


def _keep(position: Position, keep: Keep | None) -> Json:
    places = keep and positions_in(position.turn.roll or (), keep.dice)
    return {"keep": keep and keep.dice, "positions": places}


def _win_text(position: Position, found: Prospects, points_advice: Advice) -> str:
    advice = found.advice
    if advice.move == "bank":
        rest = f"bank {advice.points:,}: {_why_bank(position, found, points_advice)}."
    elif advice.move == "pick_up":
        rest = (
            f"pick up the {dice_count(advice.dice).removeprefix('one ')}: it beats starting afresh."
        )
    elif position.carry_over:
        rest = f"start afresh with {dice_count(advice.dice)}: picking up is not worth the risk."
    elif position.turn.begun:
        rest = f"roll {dice_count(advice.dice)}: {_why_roll(position, found, points_advice)}."
    else:
        rest = f"roll {dice_count(advice.dice)}."
    return sentence(advice.keep, rest)


def _compulsion(position: Position, keep: Keep | None, points: int) -> str | None:
    """Why there is no banking yet."""
    if keep.must_roll if keep else position.turn.must_roll:
        return "hot dice must be rolled"
    most = position.turn.points + position.keeps[0].points if position.keeps else points
    if position.turn.begun and most < position.least_bank:
        return f"you need {position.least_bank:,} to bank"
    return None


def _why_roll(position: Position, found: Prospects, points_advice: Advice) -> str:
    advice, banks = found.advice, (choice for choice in found.choices if choice.move == "bank")
    bank = next(banks, None)  # the Bank button's, which the player is tempted by
    if compulsion := _compulsion(position, advice.keep, advice.points):
        return compulsion
    if bank and position.rival is not None and _total(position, bank) <= _best_rival(position):
        return f"{bank.points:,} is not enough to win"
    if bank and (position.rival is not None or position.rules.reached_by(_total(position, bank))):
        return "stopping now would be too easy to beat"
    if points_advice.move == "bank" and position.side.total < _best_rival(position):
        return "you are behind, so it is worth the risk"
    if advice.farkle_chance < _SMALL_RISK:
        return "a farkle is unlikely"
    return "it is worth the risk"


def _why_bank(position: Position, found: Prospects, points_advice: Advice) -> str:
    advice, rules = found.advice, position.rules
    total = _total(position, advice)
    if rules.busts(position.side.total, advice.points):
        return "it is past the target, so this turn cannot score"
    if advice.chance == 1:
        return "it wins the game"
    if total > _best_rival(position) and (rules.reached_by(total) or position.rival is not None):
        return "make the others try to beat it"
    if advice.keep and advice.keep.points < position.keeps[0].points:
        if rules.overshoot == "bust":
            return "it leaves an easier finish"
        if rules.reached_by(total - advice.keep.points + position.keeps[0].points):
            return "it is too soon to start the last round"
        return "more would not help you win"
    if points_advice.move == "roll" and total > _best_rival(position):
        return "you are ahead, so play safe"
    return f"that is too much to risk on {dice_count(advice.dice)}"


def _total(position: Position, choice: Choice) -> int:
    return position.side.total + choice.points


def _best_rival(position: Position) -> int:
    rival = next(player for player in position.ranking if player not in position.side.players)
    return position.side_of(rival).total
