import numpy as np
import pytest

from justirec import JustirecError
from justirec.segmenter.features import EDU_START, TAGS
from justirec.segmenter.passages import annotated_passages, unpack
from justirec.text.parse import Tag

GOLD = {"doc": "a", "genre": "news", "text": "Don't go, stay", "edu_starts": [0, 10], "sentence_starts": [0]}
TAGGED = {"doc": "a", "text": "Don't go", "words": ["Do", "n't", "go"], "upos": ["AUX", "PART", "VERB"]}


def test_gold_edus_and_tags_meet_on_our_words(jsonl, tmp_path):
    closed = {"doc": "b", "genre": "fiction"}
    edus = jsonl(tmp_path / "edus.jsonl", [GOLD, GOLD | closed])
    syntax = jsonl(tmp_path / "tags.jsonl", [TAGGED, TAGGED | closed])
    words, _, targets = unpack(annotated_passages(edus, [syntax], {"news"}))
    assert words == ["Don't", "go", ",", "stay"]
    assert targets[:, EDU_START].tolist() == [1, 0, 0, 1]
    assert targets[:2, TAGS].argmax(1).tolist() == [Tag.AUX, Tag.VERB]
    assert np.isnan(targets[2:, TAGS]).all()


@pytest.mark.parametrize("fault", [{"text": None}, {"edu_starts": ["n/a"]}])
def test_a_bad_annotation_is_named(jsonl, tmp_path, fault):
    with pytest.raises(JustirecError, match="line 2"):
        annotated_passages(jsonl(tmp_path / "edus.jsonl", [GOLD, GOLD | fault]), [], None)
