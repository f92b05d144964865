"""The 2019 paper's automatic metrics (section 4.4), as percentages, on lower-cased tokens."""

from collections.abc import Sequence

from sacrebleu.metrics import BLEU

from justirec.text.vocabulary import lower_tokens

Tokens = Sequence[Sequence[str]]


def bleu(outputs: Tokens, targets: Tokens, order: int) -> float:
    """Standard corpus BLEU, with the brevity penalty and no smoothing."""
    scorer = BLEU(tokenize="none", smooth_method="none", max_ngram_order=order, force=True)
    return scorer.corpus_score([" ".join(words) for words in outputs], [[" ".join(words) for words in targets]]).score


def distinct(outputs: Tokens, order: int) -> float:
    """Distinct n-grams over all tokens, for either order (Li et al. 2016)."""
    grams = {tuple(words[first : first + order]) for words in outputs for first in range(len(words) - order + 1)}
    return 100 * len(grams) / max(1, sum(map(len, outputs)))


def text_metrics(outputs: Sequence[str], targets: Sequence[str]) -> dict[str, float]:
    written, wanted = [lower_tokens(text) for text in outputs], [lower_tokens(text) for text in targets]
    return {
        "bleu_3": bleu(written, wanted, 3),
        "bleu_4": bleu(written, wanted, 4),
        "distinct_1": distinct(written, 1),
        "distinct_2": distinct(written, 2),
    }
