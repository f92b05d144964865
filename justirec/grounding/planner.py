"""Choosing what to talk about: an aspect that this item is praised for and this user cares about."""

from collections import Counter

from justirec.grounding.corpus import Corpus, Item, User

# A user's interests start out as everyone's, with the weight of this many mentions.
_PRIOR_MENTIONS = 60
# How much an aspect that sets the item apart counts against one that every item is praised for.
_DISTINCTIVENESS = 0.5
# What is left of an aspect's weight each time that the slate has used it.
_REPEAT_DISCOUNT = 0.3


class Planner:
    def __init__(self, corpus: Corpus) -> None:
        self.praise = corpus.praise
        total = corpus.interests.total()
        self.usual_interest = {aspect: count / total for aspect, count in corpus.interests.items()}

    def ranked(self, item: Item, user: User, used: Counter[str]) -> list[str]:
        """The item's praised aspects, best first. `used` counts those of the slate's earlier answers."""

        def weight(aspect: str) -> float:
            support = item.support[aspect]
            lift = 1 + user.interests[aspect] / (_PRIOR_MENTIONS * self.usual_interest[aspect] + 1)
            share_of_all_praise = support.positive / (self.praise[aspect] + _PRIOR_MENTIONS)
            net_praise = support.positive - support.negative
            return net_praise * lift * share_of_all_praise**_DISTINCTIVENESS * _REPEAT_DISCOUNT ** used[aspect]

        return sorted(item.praised_aspects, key=lambda aspect: (-weight(aspect), aspect))
