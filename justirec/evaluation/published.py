"""The papers' own figures, under this package's names for their models and metrics."""

from typing import NamedTuple


class Published(NamedTuple):
    source: str
    datasets: tuple[str, ...]
    metrics: tuple[str, ...]
    # A model's row as printed: all metrics on the first dataset, then on the next. "/" is a cell left empty.
    rows: dict[str, str]

    def figures(self, model: str, metric: str) -> list[str]:
        """One for each dataset, or none."""
        cells = self.rows.get(model, "").split()[self.metrics.index(metric) :: len(self.metrics)]
        return [cell for cell in cells if cell != "/"]


AUTOMATIC_2019 = Published(
    "Ni, Li and McAuley 2019, Table 6",
    ("Yelp", "Amazon Clothing"),
    ("bleu_3", "bleu_4", "distinct_1", "distinct_2"),
    {
        "item-rand": "0.440 0.150 2.766 20.151   1.620 0.680 2.400 11.853",
        "lexrank": "2.290 0.920 1.738 8.509   3.480 2.250 2.407 14.956",
        "attr2seq": "7.890 0.000 0.049 0.095   1.720 0.560 0.076 0.352",
        "ref2seq": "4.380 2.450 0.188 1.163   8.780 5.670 0.141 1.240",
        "ap-ref2seq": "3.390 1.830 0.326 2.094   13.910 12.500 0.557 3.661",
        "ref2seq:top-k": "1.630 0.700 0.818 11.927   3.960 2.130 0.697 10.858",
        "acmlm": "0.700 0.280 1.322 14.319   2.420 1.590 0.942 9.312",
    },
)
HUMAN_2019 = Published(
    "Ni, Li and McAuley 2019, Table 7",
    ("Yelp",),
    ("relevance", "informativeness", "diversity"),
    {
        "ref2seq:review": "3.02 2.39 2.10",
        "ref2seq:tip": "3.25 2.35 2.34",
        "ref2seq": "3.87 3.13 2.96",
        "ref2seq:top-k": "3.95 3.34 3.39",
        "acmlm": "3.23 3.29 3.42",
    },
)
AUTOMATIC_2018 = Published(
    "Ni and McAuley 2018, Table 3",
    ("Amazon Electronics",),
    ("perplexity", "bleu_1_no_penalty", "bleu_4_no_penalty", "rouge_l", "distinct_1", "distinct_2"),
    {
        "rand": "/ 20.24 0.45 0.390 1.311 13.681",
        "gru-lm": "35.35 30.79 1.20 / / /",
        "attr2seq:review": "34.21 26.16 1.23 0.403 0.014 0.051",
        "attr2seq:aspect": "34.26 26.87 1.51 0.397 0.018 0.069",
        "expansionnet:summary": "34.18 26.05 2.21 0.404 0.096 0.789",
        "expansionnet:title": "30.7 27.90 2.50 0.415 0.099 0.911",
        "expansionnet": "31.7 30.33 2.63 0.408 0.133 1.134",
    },
)
COVERAGE_2018 = Published(
    "Ni and McAuley 2018, Table 4",
    ("Amazon Electronics",),
    ("aspects_real", "aspects_generated", "aspects_covered"),
    {
        "attr2seq:review": "2.875 2.744 0.686",
        "expansionnet:summary": "2.875 1.804 0.807",
        "expansionnet:title": "2.875 1.721 0.894",
        "expansionnet": "2.875 1.834 0.931",
    },
)

AUTOMATIC = {2019: [AUTOMATIC_2019], 2018: [AUTOMATIC_2018, COVERAGE_2018]}
