"""Fits the editor to the grades in `grades.txt`, which has a digest of each graded point, and 1 or 0.

python tools/editor/train.py RUN...
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from justirec import Justifier
from justirec.meaning.vectors import embed
from justirec.points import editor
from justirec.store.fingerprints import fingerprint

GRADES = Path(__file__).parent / "grades.txt"
# The larger, the less the weights on word vectors are held back.
VECTOR_SCALE = 2.5


def digest(item_id: str, sentence: str) -> str:
    return fingerprint(item_id, sentence)[:10]


def graded(run: str, grades: dict[str, str]) -> Iterator[tuple[int, dict[str, np.ndarray]]]:
    catalogue = Justifier.load(run).catalogue
    for item_id in catalogue.item_ids():
        item = catalogue.item(item_id).stored
        for point in item.points:
            if point.polarity > 0 and (grade := grades.get(digest(item_id, point.text))):
                head, said = VECTOR_SCALE * embed(editor.words_of(point))
                standing = editor.standing_cues(point, item, catalogue.background)
                yield (
                    int(grade),
                    {"wording": editor.wording_cues(point), "standing": standing, "head": head, "said": said},
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", nargs="+")
    grades = dict(map(str.split, GRADES.read_text().splitlines()))
    rows = [(run, *one) for run in parser.parse_args().runs for one in graded(run, grades)]
    runs, targets, cues = zip(*rows, strict=True)
    inputs = np.array([np.hstack(list(one.values())) for one in cues])
    model = LogisticRegression(alpha=10, max_iter=1000)
    held_out = cross_val_predict(model, inputs, targets, groups=runs, cv=LeaveOneGroupOut(), method="decision_function")
    auc = roc_auc_score(targets, held_out)
    print(f"{len(rows):,} points, {np.mean(targets):.0%} fit to print; AUC on a run that was left out {auc:.3f}")
    model.fit(inputs, targets)
    parts = dict(zip(cues[0], np.split(model.coef_[0], np.cumsum(list(map(len, cues[0].values())))), strict=False))
    parts["wording"][0] += model.intercept_[0]
    for name in ("head", "said"):
        parts[name] *= VECTOR_SCALE
    editor.FILE.write_text(json.dumps({name: one.round(4).tolist() for name, one in parts.items()}))


if __name__ == "__main__":
    main()
