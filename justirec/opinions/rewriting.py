"""Labelled examples of wishes, rivals, ended praise and the like, made by putting real praise into `frames.py`."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from justirec.opinions import frames
from justirec.opinions.labels import Labelled, Opinion, Span

_SIGNS = {"+": 1, "-": -1, "=": 0}
_PIECE = re.compile(r"(\[[+=-]|\]|\{[^}]+\})")
_CHOICE = re.compile(r"\(([^()]*)\)")
_COPULA = re.compile(r" (is|was|are|were) (?:very |really |so |always )?")
_PLAIN_PHRASE = re.compile(r"[a-z]+(?:[ -][a-z]+){0,2}", re.IGNORECASE)
_NO_THING = re.compile(r"(?:it|they|this|these|that|those|he|she|them|one|the|my|a|an|our)\b", re.IGNORECASE)
_NO_ADJECTIVE = re.compile(r".{5,}(?<!nd)ly|nicely|(?!tender|super|clever).*er|more|well|quite|even|worth|not?|never")
_STATEMENT = re.compile(r"(?:The|the|Their|Our|This|It|They) [^.!?]{10,70}[.!]")
_TURN = re.compile(r"\b(?:but|if|not|no|never|though|although|wish)\b|n't", re.IGNORECASE)
# For one thing, and for several.
_AGREEING = {
    "is": ("is", "are"),
    "was": ("was", "were"),
    "has": ("has", "have"),
    "does": ("does", "do"),
    "it": ("it", "they"),
    "an": ("a", ""),
    "s": ("s", ""),
}
_LITERAL = {"open": "[", "close": "]"}
_IRREGULAR = {"good": "better", "great": "better", "break": "broke", "freeze": "froze", "stick": "stuck"}
_IRREGULAR |= {"tear": "tore", "shrink": "shrank", "bend": "bent", "fun": "more fun"}
# These parts speak of the aspect of the line that they are in.
_SHARING = ("verdict", "oo", "harm")
# Aspects that are not from the labels.
_LISTED = {"dish": frames.COMPOUNDS, "nuisance": frames.NUISANCES}


@dataclass
class Stock:
    """What the labels of one domain give to fill frames with."""

    aspects: list[str] = field(default_factory=list)
    adjectives: dict[int, list[str]] = field(default_factory=lambda: {1: [], -1: []})
    statements: dict[int, list[Labelled]] = field(default_factory=lambda: {1: [], -1: []})


class Rewriter:
    def __init__(self, texts: Sequence[Labelled], chance: random.Random) -> None:
        self.chance, self.stocks = chance, _stocks(texts)

    def write(self, wordings: str) -> Labelled:
        """One of these lines, filled in from one domain."""
        domain = self.chance.choice(list(self.stocks))
        draft = _Draft(self.stocks[domain], self.chance)
        draft.line(wordings)
        # Capitals are of the same length as their letters, so the spans hold.
        text = re.sub(r"(?:^|[.!?] )[a-z]", lambda match: match[0].upper(), draft.text)
        return Labelled(text, draft.opinions, "", domain)


@dataclass
class _Subject:
    """A line's aspect, and what is said of it."""

    aspect: str
    span: Span | None = None
    verdicts: list[tuple[Span | None, int]] = field(default_factory=list)

    @property
    def plural(self) -> bool:
        return bool(re.search(r"[^sui]s$", self.aspect))


class _Draft:
    def __init__(self, stock: Stock, chance: random.Random) -> None:
        self.stock, self.chance, self.text = stock, chance, ""
        self.opinions: list[Opinion] = []

    def line(self, wordings: str) -> None:
        subject = _Subject(self.chance.choice(self.stock.aspects))
        self._fill(wordings, subject)
        self.opinions += [Opinion(subject.span, span, polarity) for span, polarity in subject.verdicts]

    def _fill(self, wordings: str, subject: _Subject) -> None:
        frame = self.chance.choice(wordings.strip().splitlines()).strip().replace("\\n", "\n")
        while _CHOICE.search(frame):
            frame = _CHOICE.sub(lambda match: self.chance.choice(match[1].split("|")), frame)
        opened, polarity = 0, 0
        for piece in filter(None, _PIECE.split(frame)):
            if piece[0] == "[":
                opened, polarity = len(self.text), _SIGNS[piece[1]]
            elif piece == "]":
                subject.verdicts.append(((opened, len(self.text)), polarity))
            elif piece[0] == "{":
                self._slot(piece[1:-1], subject)
            else:
                # An empty choice leaves a space too many.
                self.text += re.sub(" +", " ", piece if self.text[-1:].strip() else piece.lstrip(" "))

    def _slot(self, slot: str, subject: _Subject) -> None:
        name, _, change = slot.partition(":")
        at, before = len(self.text), len(self.opinions)
        if name in _LISTED:
            name, subject.aspect = "a", self.chance.choice(re.split(r",\s+", _LISTED[name].strip()))
        if name in ("a", "a+", "a-"):
            self.text += subject.aspect
            subject.span = (at, len(self.text))
            subject.verdicts += [(None, _SIGNS[sign]) for sign in name[1:]]
        elif name in ("praise", "complaint"):
            self._statement(1 if name == "praise" else -1)
        elif name in _SHARING:
            self._fill(frames.PARTS[name], subject)
        elif name in frames.PARTS:
            self.line(frames.PARTS[name])
        else:
            self.text += self._word(name, subject.plural)
        made = self.opinions[before:]
        if change == "x":
            del self.opinions[before:]
        elif change == "-":
            # The praising words are left out: quoted alone, they would say the opposite.
            self.opinions[before:] = dict.fromkeys(Opinion(one.aspect, None, -1) for one in made)
        elif change == "!":
            self.opinions[before:] = [one._replace(polarity=-1) for one in made]

    def _statement(self, polarity: int) -> None:
        if not self.stock.statements[polarity]:
            self.line(frames.PARTS["plain" if polarity > 0 else "poor"])
            return
        statement = self.chance.choice(self.stock.statements[polarity])
        self.opinions += [one.moved(len(self.text)) for one in statement.opinions]
        self.text += statement.text[0].lower() + statement.text[1:-1]

    def _word(self, name: str, plural: bool) -> str:
        choose, verb = self.chance.choice, self.chance.choice(frames.FAULT_VERBS.split())
        match name:
            case "o" | "bad":
                return choose(self.stock.adjectives[1 if name == "o" else -1])
            case "oer":
                return _comparative(choose(self.stock.adjectives[1]))
            case "fault":
                return choose(frames.FAULT_NOUNS.split())
            case "verb":
                return verb
            case "verbs":
                return verb if plural else verb + ("es" if verb.endswith(("sh", "ch")) else "s")
            case "verbed":
                return _IRREGULAR.get(verb) or _inflected(verb, "ed")
        return _LITERAL.get(name) or _AGREEING[name][plural]


def _comparative(adjective: str) -> str:
    is_short = len(re.findall("[aeiouy]+", adjective.rstrip("e"))) <= (2 if adjective.endswith("y") else 1)
    return _IRREGULAR.get(adjective) or (_inflected(adjective, "er") if is_short else f"more {adjective}")


def _inflected(word: str, ending: str) -> str:
    if re.fullmatch("[^aeiou]+[aeiou][bdgmnpt]", word):
        return word + word[-1] + ending
    return re.sub("(?<=[^aeiou])y$", "i", word.removesuffix("e")) + ending


def _stocks(texts: Sequence[Labelled]) -> dict[str, Stock]:
    """Empty unless the labels have something that "is" good, and something that "is" bad."""
    stocks: dict[str, Stock] = defaultdict(Stock)
    uses = Counter(
        (text.text[slice(*one.opinion)].lower(), one.polarity) for text in texts for one in text.opinions if one.opinion
    )
    for text in texts:
        stock, polarities = stocks[text.domain], {one.polarity for one in text.opinions}
        ends = [span[1] for one in text.opinions for span in one[:2] if span]
        stands_alone = _STATEMENT.fullmatch(text.text) and not _TURN.search(text.text)
        if stands_alone and polarities in ({1}, {-1}) and ends and max(ends) < len(text.text):
            stock.statements[polarities.pop()].append(text)
        for one in text.opinions:
            if not (one.aspect and one.opinion and one.polarity):
                continue
            aspect, opinion = text.text[slice(*one.aspect)], text.text[slice(*one.opinion)].lower()
            if not _COPULA.fullmatch(text.text, one.aspect[1], one.opinion[0]):
                continue
            if _PLAIN_PHRASE.fullmatch(aspect) and not _NO_THING.match(aspect):
                stock.aspects.append(aspect.lower())
            # Leaves out typing errors, and words such as "thin" that can go either way.
            is_settled = uses[opinion, one.polarity] >= 2 + 4 * (uses[opinion, -one.polarity] + uses[opinion, 0])
            if is_settled and opinion.isalpha() and not _NO_ADJECTIVE.fullmatch(opinion):
                stock.adjectives[one.polarity].append(opinion)
    anywhere = {sign: sorted({word for one in stocks.values() for word in one.adjectives[sign]}) for sign in (1, -1)}
    for stock in stocks.values():
        stock.aspects = _flattened(stock.aspects)
        stock.adjectives = {sign: 2 * _flattened(words) + anywhere[sign] for sign, words in stock.adjectives.items()}
    return {domain: stock for domain, stock in stocks.items() if stock.aspects and all(stock.adjectives.values())}


def _flattened(words: list[str]) -> list[str]:
    """Each word as often as the root of its count, or "great" and "food" would fill half of the frames."""
    return [word for word, count in Counter(words).items() for _ in range(round(count**0.5))]
