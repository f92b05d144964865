"""What one cell of a rating column says, before the column's scale is known."""

import re
import unicodedata
from typing import Any, NamedTuple

from justirec.readers.values import to_word

_NUMBER_WORDS = "zero one two three four five six seven eight nine ten"
_NUMBERS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split())}
_NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(_NUMBERS)})\b")
_NUMBER = r"\d{1,3}(?:[.,]\d++)?"
_UNIT = r"(?:stars?|bubbles?|points?|sterne?n?|[ée]toiles?|estrellas?|stelle|sterren|[★⭐*]\ufe0f?)"
_NUMERIC = re.compile(
    rf"(?:(?:rated|rating|scored?|stars?):? ?)?(-?{_NUMBER})(?:[ -]?{_UNIT})?"
    rf"(?: ?(?:/|out of|of|von|sur|de|su|van) ?({_NUMBER})| ?(%))?(?: ?{_UNIT})?(?: rating)?\.?"
    r"(?: ?[-–:(] ?[^\W\d][^\d]*)?"  # "5 - Excellent"
)
_GLYPHS = re.compile(r"([★⭐🌟*]*)(½?)([☆✩]*)")
_VERDICTS = {
    5: "excellent outstanding exceptional superb wonderful amazing itwasamazing loveit lovedit verysatisfied",
    4: "verygood great good reallylikedit satisfied",
    3: "average ok okay neutral mixed likedit",
    2: "poor bad fair belowaverage itwasok disappointing dissatisfied unsatisfied",
    1: "terrible awful horrible verypoor verybad didnotlikeit hateit hatedit verydissatisfied veryunsatisfied",
}
_THUMBS = {
    5: "true t yes y up thumbsup thumbup recommended recommend recommends like liked positive pos fresh ja oui si sí "
    "wahr vrai",
    1: "false f no n down thumbsdown thumbdown notrecommended notrecommend donotrecommend doesntrecommend "
    "doesnotrecommend dislike disliked negative neg rotten nein non falsch faux",
}
_STARS_OF_VERDICT = {word: stars for stars, words in _VERDICTS.items() for word in words.split()}
_STARS_OF_THUMB = {word: stars for stars, words in _THUMBS.items() for word in words.split()} | {"👍": 5, "👎": 1}
_BLANKS = {"", "na", "nan", "null", "none", "unrated", "notrated", "norating", "starratingunspecified"}


class Score(NamedTuple):
    number: float
    out_of: float | None = None  # None for a bare number
    is_thumb: bool = False


def to_score(value: Any) -> Score | None:
    """None for a blank, and ValueError for what is no rating."""
    if value is None or value != value:
        return None
    if type(value) in (int, float):
        return Score(float(value))
    typed = " ".join(str(value).split()).casefold()
    if len(typed) > 100 or isinstance(value, list | dict):
        raise ValueError(value)
    if typed and (glyphs := _GLYPHS.fullmatch(typed.replace(" ", "").replace("\ufe0f", ""))):
        full, half, empty = map(len, glyphs.groups())
        return Score(full + half / 2, max(5, full + half + empty)) if empty else Score(full + half / 2)
    word = to_word(typed)
    if thumb := _STARS_OF_THUMB.get(word) or _STARS_OF_THUMB.get(typed[:1] if not word else ""):
        return Score(thumb, 5, is_thumb=True)
    if word in _STARS_OF_VERDICT:
        return Score(_STARS_OF_VERDICT[word], 5)
    if word in _BLANKS and (word or not typed.strip("-–— ")):
        return None
    return _numeric(unicodedata.normalize("NFKC", typed).replace("_", " "))


def _numeric(typed: str) -> Score:
    match = _NUMERIC.fullmatch(_NUMBER_WORD.sub(lambda word: _NUMBERS[word[0]], typed))
    if not match:
        return Score(float(typed))
    number, out_of = float(match[1].replace(",", ".")), "100" if match[3] else match[2]
    if out_of is None:
        return Score(number)
    if not 0 <= number <= (top := float(out_of.replace(",", "."))) or not top:
        raise ValueError(typed)
    return Score(number, top)
