"""Making labelled sentences look like reviews: mixed with rewritten ones, joined, and typed carelessly."""

import random
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from justirec.opinions import frames
from justirec.opinions.labels import Labelled, Opinion, joined
from justirec.opinions.rewriting import Rewriter

# Of a source that leaves opinions out, this share is used in a round.
_PARTIAL_SHARE = 1 / 4
# How many texts are joined into one, and up to what length.
_GROUP_SIZES, _MOST_CHARS = (1, 1, 1, 1, 1, 2, 2, 3, 4, 6), 600
# A kind is drawn as often as it has lines, and this many more.
_KIND_WEIGHT = 3
_FAINT = re.compile(r"(?:pretty |quite |very )?(?:decent|ok|okay|alright|average|adequate|acceptable|passable)", re.I)
_EMOJI = "😍👍🙂🔥❤😋"


def mixed_rounds(
    texts: Sequence[Labelled], rounds: int, rewrites: float, partial: Collection[str], seed: int
) -> list[Labelled]:
    return [text for number in range(rounds) for text in mixed(texts, rewrites, partial, seed * rounds + number)]


def mixed(texts: Sequence[Labelled], rewrites: float, partial: Collection[str], seed: int) -> list[Labelled]:
    """One round of training texts, with `rewrites` rewritten ones for each that is used of `texts`."""
    chance = random.Random(seed)
    rewriter = Rewriter(texts, chance)
    used = [_unflattered(one) for one in texts if one.source not in partial or chance.random() < _PARTIAL_SHARE]
    # A text, and whether it has to come last.
    pools: dict[tuple[str, str], list[tuple[Labelled, bool]]] = defaultdict(list)
    for one in used:
        pools[one.source, one.domain].append((one, False))
    kinds = frames.NOT_PRAISE | frames.PRAISE | frames.TO_THE_END
    weights = [len(wordings.strip().splitlines()) + _KIND_WEIGHT for wordings in kinds.values()]
    for kind in chance.choices(list(kinds), weights, k=round(rewrites * len(used)) if rewriter.stocks else 0):
        one = rewriter.write(kinds[kind])
        homes = [key for key in pools if key[1] == one.domain and key[0] not in partial] or [("", one.domain)]
        pools[chance.choice(homes)].append((one, kind in frames.TO_THE_END))
    made = [_careless(one, chance) for pool in pools.values() for one in _grouped(pool, chance)]
    return chance.sample(made, len(made))


def _unflattered(text: Labelled) -> Labelled:
    """Annotators often take "decent" for praise. It is no reason to choose anything."""
    opinions = [
        one._replace(polarity=min(one.polarity, 0))
        if one.opinion and _FAINT.fullmatch(text.text, *one.opinion)
        else one
        for one in text.opinions
    ]
    return text._replace(opinions=opinions)


def _grouped(pool: list[tuple[Labelled, bool]], chance: random.Random) -> Iterator[Labelled]:
    chance.shuffle(pool)
    while pool:
        (first, closed), size = pool.pop(), chance.choice(_GROUP_SIZES)
        group = [first]
        while pool and not closed and len(group) < size:
            if sum(len(one.text) for one in (*group, pool[-1][0])) > _MOST_CHARS:
                break
            one, closed = pool.pop()
            group.append(one)
        yield joined(group, chance.choice((" ", " ", " ", " ", "\n", "\n\n")))


def _careless(text: Labelled, chance: random.Random) -> Labelled:
    if chance.random() < 0.25:
        text = _replaced(text, r"(?<=n)'(?=t\b)", chance.choice(("´", " ", "", "", " '", '"')))
    if chance.random() < 0.1:
        text = _replaced(text, r"(?<=[a-z])[.!]$", "")
    if chance.random() < 0.02:
        text = _replaced(text, r"(?<=[a-z])[.!](?= |$)", chance.choice(_EMOJI) * chance.randint(1, 2))
    if chance.random() < 0.08 and text.text.isascii():
        text = text._replace(text=text.text.lower())
    return text


def _replaced(text: Labelled, pattern: str, new: str) -> Labelled:
    """`pattern` matches one character. Spans move with their words."""
    places = [match.start() for match in re.finditer(pattern, text.text)]

    def moved(span: tuple[int, int] | None) -> tuple[int, int] | None:
        if span is None:
            return None
        start, end = (at + (len(new) - 1) * sum(place < at for place in places) for at in span)
        return (start, end) if start < end else None

    opinions = [Opinion(moved(one.aspect), moved(one.opinion), one.polarity) for one in text.opinions]
    return text._replace(text=re.sub(pattern, new, text.text), opinions=opinions)
