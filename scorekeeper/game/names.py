"""When two names are the same to someone reading the scorecard."""

import re
import unicodedata

# Unicode's default-ignorable characters outside the category Cf: joiners, Hangul fillers,
# Khmer's inherent vowels, variation selectors and the ranges reserved for more of them.
_IGNORABLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8"
    "\U000e0000-\U000e0fff]"
)
_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("`\u00b4\u02b9\u02bb\u02bc\u02bd\u2018\u2019\u201a\u201b\u2032\ua78c\uff40", "'")
    | dict.fromkeys("\u02ba\u201c\u201d\u201e\u201f\u2033", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2043\u2212\ufe58", "-")
    | dict.fromkeys("\u2800\ufffc\U0001d159", " ")  # symbols that are drawn as a blank
)


def name_key(name: str) -> str:
    """Equal for names that differ only in case, width, style of punctuation or what is unseen."""
    seen = "".join(c for c in _IGNORABLE.sub("", name) if unicodedata.category(c) != "Cf")
    folded = unicodedata.normalize("NFKC", seen.translate(_LOOK_ALIKES)).casefold()
    return " ".join(unicodedata.normalize("NFKC", folded).split())


def is_visible(name: str) -> bool:
    """Accents with no letter to sit on do not count."""
    return any(unicodedata.category(character)[0] not in "MZ" for character in name_key(name))
