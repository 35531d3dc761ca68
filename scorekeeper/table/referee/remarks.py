"""What the referee has to say, as values. `table/referee_words.py` makes the sentences."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Phrase(StrEnum):
    """These are stored with an open question: add to them, and never rename one."""

    ASK_LOGO = auto()
    ASK_DIE = auto()
    ASK_DICE = auto()
    ASK_CUT_OFF = auto()
    ASK_IS_DIE = auto()
    ASK_DIE_THROWN = auto()
    ASK_ALL_DICE = auto()
    ASK_THROWN = auto()
    ASK_MISSING_FACE = auto()
    ASK_NO_KEEP_FITS = auto()
    ASK_WRONG_COUNT = auto()
    ASK_CANNOT_KEEP = auto()
    ASK_ONE_SHORT = auto()
    ASK_HOT_DICE_FARKLE = auto()
    ASK_PICK_UP_FARKLE = auto()
    ASK_COCKED_FARKLE = auto()
    ASK_AFRESH = auto()
    ASK_NEXT_TURN = auto()
    ASK_GAME_ENDS = auto()
    ASK_INSTANT_WIN = auto()

    YES_DICE = auto()
    YES_AFRESH = auto()
    YES_TURN_ENDED = auto()
    YES_WINS = auto()
    FACE = auto()
    NO_DIE = auto()
    NOT_THROWN = auto()
    MISSING = auto()
    NOT_A_ROLL = auto()
    AS_IT_WAS = auto()
    NEW_ROLL = auto()
    COCKED_DIE = auto()
    COCKED_DICE = auto()
    FARKLED = auto()
    KEPT = auto()
    THREW_AGAIN = auto()
    HAD_BANKED = auto()
    WAS_PICK_UP = auto()
    COUNT = auto()
    COUNT_ANYHOW = auto()

    KEPT_AND_THREW = auto()
    PICKED_UP = auto()
    ROLL_IS_NOW = auto()
    COUNTED_ONCE = auto()
    TOO_MANY_DICE = auto()
    TOO_FEW_DICE = auto()
    TOO_LATE = auto()
    GAME_IS_OVER = auto()
    UNSEEN_THROW = auto()
    MAYBE_MISSED = auto()
    QUEUE_IS_FULL = auto()
    PASSED_OVER = auto()
    UNREADABLE = auto()


@dataclass(frozen=True)
class Remark:
    """A phrase, with as many of these particulars as it needs."""

    phrase: Phrase
    player: int = 0
    dice: tuple[int, ...] = ()
    count: int = 0
    due: tuple[int, ...] = ()
    """The numbers of dice that would have fitted."""
    next_player: int = 0
    banked: int | None = None
    """What the turn that ends is worth; None for a pass, and 0 or less for a bust."""
