"""What may be published from small corpora. All the cases are labelled as one run, with an item each.

A review is a text, or has `text` and any of `rating` (4), `time`, `user`, `review_id` and `times` (1 for a review with
a user, else 3: each another person). `ask` holds options of `justify`. The others are patterns:

    must    the answer matches it
    never   neither the answer nor, if nothing is asked, any pro matches it
    hidden  no answer, highlight or evidence matches it
    con     one of the cons matches it
"""

import re
from pathlib import Path

import pytest
import yaml

GROUPS = yaml.safe_load((Path(__file__).parent / "cases.yaml").read_text())
CASES = {f"{group}: {case['name']}": case for group, cases in GROUPS.items() for case in cases}


@pytest.fixture(scope="module")
def justifier(new_run):
    rows = []
    for name, case in CASES.items():
        first = len(rows)
        for review in ({"text": one} if isinstance(one, str) else one for one in case["reviews"]):
            for _ in range(review.get("times", 1 if "user" in review else 3)):
                ids = {
                    "review_id": review.get("review_id", f"r{len(rows)}"),
                    "user_id": review.get("user", f"u{len(rows)}"),
                }
                facts = {
                    "item_id": name,
                    "rating": review.get("rating", 4),
                    "time": str(review.get("time", "2024-06-01")),
                }
                # So that no two of an item are copies. Numbered within it, so that a new case changes no other.
                rows.append(ids | facts | {"text": f"Written on day {len(rows) - first + 1}.\n{review['text']}"})
    here = new_run()
    here.label(rows)
    return here.justifier()


@pytest.mark.parametrize("name", CASES)
def test_case(justifier, name):
    case, highlights = CASES[name], justifier.highlights(name)
    (answer,) = justifier.justify(None, [name], **case.get("ask", {}))
    points = [answer, *highlights.pros, *highlights.cons]
    texts = {
        "must": [answer],
        "con": highlights.cons,
        "never": [answer, *([] if "ask" in case else highlights.pros)],
        "hidden": [part for point in points for part in (point, *point.evidence)],
    }
    for check in texts.keys() & case.keys():
        matches = [one.text for one in texts[check] if one.text and re.search(case[check], one.text, re.IGNORECASE)]
        assert bool(matches) == (check in ("must", "con")), (check, [one.text for one in texts[check]])
