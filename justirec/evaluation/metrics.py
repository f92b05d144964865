"""Both papers' automatic metrics, and later work's, on lower-cased tokens.

Those that add up over rows are functions of the sums, so a bootstrap only has to add up other rows.
"""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from justirec.text.inflection import singular
from justirec.text.vocabulary import lower_tokens

Words = Sequence[str]
_ORDERS, _RESAMPLES, _LONGEST_ASPECT = (1, 2, 3, 4), 1000, 3


def text_metrics(outputs: Sequence[str], targets: Sequence[str]) -> tuple[dict[str, float], dict[str, list[float]]]:
    """The values, and 95% intervals for those that have one. BLEU and Distinct are percentages."""
    written, wanted = list(map(lower_tokens, outputs)), list(map(lower_tokens, targets))
    rows = np.array([_overlaps(*pair) for pair in zip(written, wanted, strict=True)], float)
    values = {name: float(value) for name, value in _from_sums(rows.sum(0)).items()}
    values |= {f"distinct_{order}": distinct(written, order) for order in (1, 2)}
    values["usr"] = len(set(map(tuple, written))) / len(written)
    return values, {name: _interval(some) for name, some in _from_sums(_resampled(rows).T).items()}


def aspect_metrics(
    outputs: Sequence[str], targets: Sequence[Collection[str]], lexicon: Collection[str]
) -> tuple[dict[str, float], dict[str, list[float]]]:
    """FMR, FCR and DIV (Li et al. 2020), given each target's aspects."""
    found = [named_aspects(output, lexicon) for output in outputs]
    uses = np.array(list(Counter(aspect for aspects in found for aspect in aspects).values()), float)
    values = {
        "fcr": len(uses) / max(1, len(lexicon)),
        "div": float(uses @ (uses - 1)) / max(1, len(found) * (len(found) - 1)),
    }
    matched = np.array(
        [[not some.isdisjoint(wanted)] for some, wanted in zip(found, targets, strict=True) if wanted], float
    )
    if not len(matched):
        return values, {}
    return values | {"fmr": float(matched.mean())}, {"fmr": _interval(_resampled(matched) / len(matched))}


def aspect_coverage(outputs: Sequence[str], targets: Sequence[str], aspects: Sequence[Words]) -> dict[str, float]:
    """The 2018 paper's Table 4: a review covers a coarse aspect if it has any of its top words."""
    top_words = list(map(set, aspects))

    def covered(texts: Sequence[str]) -> np.ndarray:
        words = (set(map(singular, lower_tokens(text))) for text in texts)
        return np.array([[not some.isdisjoint(aspect) for aspect in top_words] for some in words])

    written, real = covered(outputs), covered(targets)
    means = {"real": real, "generated": written, "covered": real & written}
    return {f"aspects_{name}": float(flags.sum(1).mean()) for name, flags in means.items()}


def named_aspects(text: str, lexicon: Collection[str]) -> set[str]:
    """The 2019 paper's rule: an aspect is there if its singular or its plural is."""
    words = tuple(singular(word) for word in lower_tokens(text))
    runs = (" ".join(run) for size in range(1, _LONGEST_ASPECT + 1) for run in _grams(words, size))
    return {run for run in runs if run in lexicon}


def distinct(outputs: Sequence[Words], order: int) -> float:
    """Distinct n-grams over all tokens, for either order (Li et al. 2016)."""
    return 100 * len({gram for words in outputs for gram in _grams(words, order)}) / max(1, sum(map(len, outputs)))


def _grams(words: Words, order: int) -> list[tuple[str, ...]]:
    return list(zip(*(words[shift:] for shift in range(order)), strict=False))


def _overlaps(output: Words, target: Words) -> list[float]:
    matches = [(Counter(_grams(output, order)) & Counter(_grams(target, order))).total() for order in _ORDERS]
    written = [max(0, len(output) - order + 1) for order in _ORDERS]
    rouge = 2 * _longest_common(output, target) / max(1, len(output) + len(target))
    return [*matches, *written, len(target), rouge, 1]


def _from_sums(sums: np.ndarray) -> dict[str, np.ndarray]:
    """Corpus BLEU with no smoothing, and mean ROUGE-L F1."""
    matches, written, (wanted, rouge, rows) = sums[:4], np.maximum(sums[4:8], 1), sums[8:]
    bare = {order: 100 * np.prod((matches / written)[:order], axis=0) ** (1 / order) for order in (1, 3, 4)}
    brevity = np.exp(np.minimum(0, 1 - wanted / written[0]))
    standard = {f"bleu_{order}": brevity * value for order, value in bare.items()}
    return standard | {f"bleu_{order}_no_penalty": bare[order] for order in (1, 4)} | {"rouge_l": rouge / rows}


def _longest_common(first: Words, second: Words) -> int:
    """The length of the longest common subsequence, a row of its table in each integer (Hyyrö 2004)."""
    places: dict[str, int] = {}
    for place, word in enumerate(first):
        places[word] = places.get(word, 0) | 1 << place
    row = full = (1 << len(first)) - 1
    for word in second:
        matched = row & places.get(word, 0)
        row = (row + matched | row - matched) & full
    return len(first) - row.bit_count()


def _resampled(rows: np.ndarray) -> np.ndarray:
    """The column sums of each bootstrap sample."""
    random, size = np.random.default_rng(0), len(rows)
    return np.array([np.bincount(random.integers(size, size=size), minlength=size) @ rows for _ in range(_RESAMPLES)])


def _interval(values: np.ndarray) -> list[float]:
    return np.percentile(values, [2.5, 97.5]).tolist()
