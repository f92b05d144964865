"""The generators by name. Kept free of torch, for the command line."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from justirec.errors import JustirecError

# The datasets. Each is also the name of its stage in the manifest.
JUSTIFICATIONS, REVIEWS, TIPS, EXPANSIONS = "dataset", "dataset:review", "dataset:tip", "dataset:2018"
# The bundled model that `expand` uses by default. No run trains it.
DRAFTER = "drafter"


@dataclass(frozen=True)
class Kind:
    # MODULE.Class, in this package.
    code: str
    dataset: str = JUSTIFICATIONS
    # To its class's presets.
    changes: dict[str, Any] = field(default_factory=dict)
    # A variant that only decodes differently has no training of its own.
    weights_of: str | None = None
    learns: bool = True
    # Whether it starts from a pretrained model, which `--base` may name.
    takes_base: bool = False
    # Where the aspect to write about comes from in a test: the "planner", or the "target" itself.
    plan: str | None = None

    @property
    def paper(self) -> int:
        return 2018 if self.dataset == EXPANSIONS else 2019

    @property
    def expands(self) -> bool:
        return bool(self.changes.get("summary"))

    @property
    def needs_abae(self) -> bool:
        return bool(self.changes.get("aspects"))

    @property
    def only_adds_titles(self) -> bool:
        """With no titles, its row of the table would only repeat the one before."""
        return self.changes.keys() == {"summary", "title"}

    @property
    def model_class(self) -> Any:
        module, name = self.code.split(".")
        return getattr(import_module(f"justirec.generators.{module}"), name)


def _expansion(*inputs: str) -> Kind:
    return Kind("expansionnet.ExpansionNet", EXPANSIONS, dict.fromkeys(inputs, True))


# In the order of the papers' tables.
GENERATORS = {
    "item-rand": Kind("retrieval.RandomText", learns=False),
    "lexrank": Kind("lexrank.LexRank", learns=False),
    "attr2seq": Kind("attr2seq.Attr2Seq"),
    "ref2seq": Kind("ref2seq.Ref2Seq"),
    "ap-ref2seq": Kind("ap_ref2seq.ApRef2Seq", plan="planner"),
    "ap-ref2seq:oracle": Kind("ap_ref2seq.ApRef2Seq", weights_of="ap-ref2seq", plan="target"),
    "ref2seq:top-k": Kind("ref2seq.Ref2Seq", changes={"top_k": 5}, weights_of="ref2seq"),
    "ref2seq:personal": Kind("personal.PersonalRef2Seq", weights_of="ref2seq"),
    "acmlm": Kind("acmlm.Acmlm", takes_base=True),
    "ref2seq:review": Kind("ref2seq.ReviewRef2Seq", REVIEWS),
    "ref2seq:tip": Kind("ref2seq.Ref2Seq", TIPS),
    "rand": Kind("retrieval.RandomText", EXPANSIONS, learns=False),
    "gru-lm": _expansion(),
    "attr2seq:review": _expansion("attributes"),
    "attr2seq:aspect": _expansion("attributes", "aspects"),
    "expansionnet:summary": _expansion("summary"),
    "expansionnet:title": _expansion("summary", "title"),
    "expansionnet": _expansion("summary", "title", "attributes", "aspects"),
}
# For --models: the rows of the 2019 paper's Table 6 and of the 2018 paper's Table 3.
TABLES = {
    "2019": [name for name, kind in GENERATORS.items() if kind.dataset == JUSTIFICATIONS],
    "2018": [name for name, kind in GENERATORS.items() if kind.dataset == EXPANSIONS],
}


_AGAIN = ". One that learned from a forgotten review must be trained again"


def kind_of(name: str) -> Kind:
    if name not in GENERATORS:
        raise JustirecError(f"there is no generator named {name!r}; choose from {', '.join(GENERATORS)}")
    return GENERATORS[name]


def choose_generator(asked: str | None, trained: Sequence[str]) -> str:
    default = next((name for name in ("ap-ref2seq", "ref2seq", "attr2seq") if name in trained), "ref2seq")
    if (asked or default) not in trained:
        raise JustirecError(
            f"this run has no trained generator {asked or default!r}; it has: {', '.join(trained) or 'none'}{_AGAIN}"
        )
    return asked or default


def choose_expander(asked: str | None, trained: Sequence[str]) -> str:
    able = [name for name in reversed(GENERATORS) if name in trained and GENERATORS[name].expands]
    if not able or (asked and asked not in able):
        raise JustirecError(
            f"this run has no trained {asked or 'ExpansionNet'} to expand with; run `justirec train expansionnet RUN`"
            f"{_AGAIN}"
        )
    return asked or able[0]


def with_variants(trained: list[str]) -> list[str]:
    return [name for name, kind in GENERATORS.items() if (kind.weights_of or name) in trained]
