"""What is timed, once for all interfaces: each feature's name, its method or route, and its options."""

from itertools import cycle, islice

from justirec import Justifier

PHRASES = ["soft fabric", "fits well"]
HISTORY = [
    "The fabric was itchy and the seams came apart. I hate wool.",
    "I love the deep pockets and the soft lining.",
]
# The others are POST.
ROUTES = {"items": "GET", "review": "GET"}
# What `justify` can be asked besides.
REQUESTS = {
    "": {},
    " with a need": {"need": "comfortable to wear"},
    " with things to avoid": {"avoid": ["leather", "vegan"]},
    " with 3 alternatives": {"alternatives": 3},
    " with a history": {"history": HISTORY},
}


def changes(corpus, run):
    """Methods of `Run`, in an order that works."""
    labelling = {"reviews": corpus.reviews, "items": corpus.items}
    return [
        ("label", "label", labelling),
        ("label again, up to date", "label", labelling),
        ("add a tenth more, 1,000 at most", "add", {"reviews": corpus.later}),
        ("relabel, a new threshold", "relabel", {"threshold": 0.4}),
        ("forget a user", "forget", {"user": "u3"}),
        ("block a phrase", "block", {"phrase": "see through"}),
        ("justify half as many pairs as reviews", "justify", {"pairs": corpus.pairs, "out": f"{run}-answers"}),
        ("write every item's highlights", "highlights", {"out": f"{run}-highlights"}),
    ]


def trainings(corpus):
    """A few hundred reviews are too few. ExpansionNet is slow to train, so it gets only a middling corpus."""
    if corpus.size >= 1000:
        yield "dataset", "dataset", {}
        yield "train ref2seq, one epoch", "train", {"name": "ref2seq", "preset": "small", "epochs": 1}
        yield "evaluate", "evaluate", {}
    if 10_000 <= corpus.size <= 20_000:
        yield "train expansionnet:summary, one epoch", "train", {"name": "expansionnet:summary", "epochs": 1}


def questions(corpus, run):
    """Each has a user and items of its own, as far as there are enough, so that no cache helps."""
    justifier, items = Justifier.load(run), cycle(corpus.item_ids)
    by_generator = {" by ref2seq": {"model": "ref2seq"}} if "ref2seq" in justifier.catalogue.generators else {}
    for user, (how, options) in enumerate((REQUESTS | by_generator).items(), 4):
        yield f"justify 5 items{how}", "justify", {"user_id": f"u{user}", "item_ids": [*islice(items, 5)], **options}
    yield "highlights of 5 items", "highlights", {"item_ids": [*islice(items, 5)]}
    yield "a user's tastes", "tastes", {"user_id": "u0"}
    yield "find items by title", "items", {"q": "number 3"}
    yield "a cited review", "review", next(citations(justifier, corpus.item_ids[::-1]))


def citations(justifier, item_ids):
    for item_id in item_ids:
        for pro in justifier.highlights(item_id, 1).pros:
            yield {"item_id": item_id, "review_id": pro.evidence[0].review_id}
