"""The generators' words: from EDUs to ids, and from ids to a readable sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Self

PAD, START, END, UNKNOWN = range(4)
_SPECIALS = ["<pad>", "<start>", "<end>", "<unknown>"]

_TOKEN = re.compile(r"\d+(?:[.,:/]\d+)+|\w+(?:[-']\w+)*|\S")
_LEADING = re.compile(r"(?:[\s,;:.!*•–—-]++|(?:and|but|also|plus|yet)\b(?!-)|&)*+", re.IGNORECASE)
_STOPS = (".", "!", "?")
_OPENING_LETTER = re.compile(r"(?:^|(?<=[.!?] ))\w")
_SPACE_TO_CLOSE = re.compile(r" (?=[.,!?;:%)/])|(?<=[($/]) ")


def trim(edu: str) -> tuple[int, int]:
    """The span of an EDU without what only joined it to its neighbours."""
    start = _LEADING.match(edu).end()  # type: ignore[union-attr]
    return start, max(start, len(edu.rstrip(" ,;:-–—(")))


def as_sentence(edu: str) -> str:
    text = edu[slice(*trim(edu))] or edu
    return text[:1].upper() + text[1:] + ("" if text.endswith(_STOPS) else ".")


def tokenize(edu: str) -> list[str]:
    """Words as they are spelled, without the final stop."""
    return _TOKEN.findall(edu[slice(*trim(edu))].rstrip(".!… ").replace("’", "'"))


def lower_tokens(edu: str) -> list[str]:
    return [token.lower() for token in tokenize(edu)]


def count_spellings(edus: Iterable[str]) -> Counter[str]:
    """A capital that may only mark the start of a sentence is not counted as a spelling."""
    counts: Counter[str] = Counter()
    for tokens in filter(None, map(tokenize, edus)):
        counts.update(
            token.lower() if before in _STOPS and token != "I" else token for before, token in pairwise([".", *tokens])
        )
    return counts


class Vocabulary:
    """Case is ignored on the way in; each word comes out in its commonest spelling."""

    def __init__(self, spellings: Sequence[str]) -> None:
        self.spellings = list(spellings)
        self.ids = {spelling.lower(): number for number, spelling in enumerate(spellings)}

    @classmethod
    def build(cls, counts: Counter[str], min_count: int, max_words: int) -> Self:
        totals: Counter[str] = Counter()
        commonest: dict[str, str] = {}
        for spelling, count in sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])):
            totals[spelling.lower()] += count
            commonest.setdefault(spelling.lower(), spelling)
        return cls(_SPECIALS + [commonest[word] for word, count in totals.most_common(max_words) if count >= min_count])

    def __len__(self) -> int:
        return len(self.spellings)

    def encode(self, edu: str) -> list[int]:
        return [self.ids.get(token, UNKNOWN) for token in lower_tokens(edu)]

    def sentence(self, ids: Iterable[int]) -> str:
        return self.readable(self.spellings[number] for number in ids)

    def readable(self, words: Iterable[str]) -> str:
        """Cased and detokenised, also for words from elsewhere."""
        spelled = (self.spellings[self.ids[word]] if word in self.ids else word for word in words)
        text = _SPACE_TO_CLOSE.sub("", " ".join(spelled))
        return as_sentence(_OPENING_LETTER.sub(lambda letter: letter[0].upper(), text))
