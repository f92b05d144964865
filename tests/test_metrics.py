import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU

from justirec.evaluation.metrics import aspect_coverage, aspect_metrics, text_metrics

TEXT = st.lists(st.sampled_from(["hot", "soup", "tea"]), min_size=1, max_size=80).map(" ".join)


@given(st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=5))
def test_bleu_and_rouge_equal_the_standard_tools(pairs):
    outputs, targets = map(list, zip(*pairs, strict=True))
    values, _ = text_metrics(outputs, targets)
    for order in (1, 3, 4):
        theirs = BLEU(tokenize="none", smooth_method="none", max_ngram_order=order).corpus_score(outputs, [targets])
        assert values[f"bleu_{order}"] == pytest.approx(theirs.score)
    assert values["bleu_4_no_penalty"] * theirs.bp == pytest.approx(theirs.score)
    rouge = [RougeScorer(["rougeL"]).score(target, output)["rougeL"].fmeasure for output, target in pairs]
    assert values["rouge_l"] == pytest.approx(sum(rouge) / len(rouge))


def test_diversity_and_intervals():
    outputs, targets = ["The soup is very good.", "the soup"], ["the soup is very rich", "Hot tea!"]
    few, many = (text_metrics(outputs * times, targets * times) for times in (10, 1000))
    assert (few[0]["distinct_1"], few[0]["distinct_2"], few[0]["usr"]) == pytest.approx((500 / 70, 400 / 70, 0.1))
    (low, high), (near_low, near_high) = few[1]["rouge_l"], many[1]["rouge_l"]
    assert low < near_low < few[0]["rouge_l"] < near_high < high


def test_aspect_metrics_against_a_worked_example():
    outputs, lexicon = ["Great ribs and soup.", "The soup is hot.", "Lovely."], {"rib", "soup", "tea", "ice cream"}
    values, _ = aspect_metrics(outputs, [["rib"], ["tea"], []], lexicon)
    assert values == pytest.approx({"fmr": 1 / 2, "fcr": 2 / 4, "div": 2 / 6})
    coverage = aspect_coverage(outputs, ["Tea and ribs", "tea", "soup"], [["rib", "soup"], ["tea"]])
    assert coverage == pytest.approx({"aspects_real": 4 / 3, "aspects_generated": 2 / 3, "aspects_covered": 1 / 3})
