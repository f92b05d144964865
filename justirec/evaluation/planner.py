"""The aspect that AP-Ref2Seq is told to write on in a test: the item is praised for it, and the user cares."""

from dataclasses import dataclass
from functools import lru_cache

from justirec.evaluation.corpus import Corpus, Item, User

# An item's other aspects have no chance against these.
_MOST_CONSIDERED = 40


@dataclass(frozen=True)
class Weights:
    # A user's interests start out as everyone's, with the weight of this many mentions.
    prior_mentions: float = 20
    # How much an aspect that sets the item apart counts against one that every item is praised for.
    distinctiveness: float = 0.3


class Planner:
    def __init__(self, corpus: Corpus, weights: Weights | None = None) -> None:
        self.praise, self.weights = corpus.praise, weights or Weights()
        total = corpus.interests.total()
        self.usual_interest = {aspect: count / total for aspect, count in corpus.interests.items()}
        self._merits = lru_cache(1024)(self._item_merits)

    def ranked(self, item: Item, user: User) -> list[str]:
        """The item's praised aspects, best first."""
        merits, weights = self._merits(item), self.weights

        def weight(aspect: str) -> float:
            lift = 1 + user.interests[aspect] / (weights.prior_mentions * self.usual_interest[aspect] + 1)
            return merits[aspect] * lift

        considered = {*list(merits)[:_MOST_CONSIDERED], *(merits.keys() & user.persona)}
        return sorted(considered, key=lambda aspect: (-weight(aspect), aspect))

    def _item_merits(self, item: Item) -> dict[str, float]:
        def merit(aspect: str) -> float:
            support = item.support[aspect]
            share_of_all_praise = support.positive / (self.praise[aspect] + self.weights.prior_mentions)
            return (support.positive - support.negative) * share_of_all_praise**self.weights.distinctiveness

        return {aspect: merit(aspect) for aspect in sorted(item.profile, key=merit, reverse=True)}
