"""What a corpus must have for a generator to be trained on it."""

from collections import Counter

from justirec.config import DatasetSettings
from justirec.errors import JustirecError
from justirec.generators.names import JUSTIFICATIONS
from justirec.text.vocabulary import Vocabulary

_FEWEST_TRAINING_ROWS, _FEWEST_WORDS = 50, 10
_STILL_USABLE = "The labels are saved, and `justirec justify` answers from them with quotes"


def refuse_unusable(labelled: dict[str, int]) -> None:
    if labelled["justifications"] < _FEWEST_TRAINING_ROWS:
        raise JustirecError(
            f"the corpus is too small to train on: it has {labelled['justifications']} justifications, "
            f"and training needs at least {_FEWEST_TRAINING_ROWS}. {_STILL_USABLE}"
        )
    if not labelled["with_item"]:
        raise JustirecError(
            "the reviews have no item column, which training and answers need; try --column item_id=NAME"
        )
    if not labelled["with_user"]:
        raise JustirecError(
            f"the reviews have no user column, which training needs; try --column user_id=NAME. {_STILL_USABLE}"
        )


def refuse_too_small(dataset: str, counts: Counter[str], vocabulary: Vocabulary, settings: DatasetSettings) -> None:
    if not counts["dev"] and dataset == JUSTIFICATIONS:
        cause = f"no user has {settings.min_justifications} justifications from {settings.min_reviews} reviews"
    elif counts["train"] < _FEWEST_TRAINING_ROWS:
        cause = f"it gives {counts['train']} training examples, and training needs at least {_FEWEST_TRAINING_ROWS}"
    elif not counts["dev"] or not counts["test"]:
        cause = "it gives no dev or no test example"
    elif len(vocabulary) < _FEWEST_WORDS:
        cause = f"hardly any word occurs {settings.min_word_count} times"
    else:
        return
    raise JustirecError(f"the corpus is too small to train on: {cause}. {_STILL_USABLE}")
