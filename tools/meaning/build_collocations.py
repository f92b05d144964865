"""Learns which qualities are said of which things, from the praise in some labelled runs.

python tools/meaning/build_collocations.py RUN...
"""

import argparse
from collections import Counter

import numpy as np
import torch
from torch import nn
from torch.nn.functional import softplus

from justirec.meaning.collocations import FILE, inputs_of
from justirec.points.linking import Link
from justirec.points.statements import Kind
from justirec.store.run_folder import RunFolder

HIDDEN, WIDTH, STEPS, BATCH = 128, 32, 1500, 512
# A common pair counts for less than its uses, so that "food is good" does not drown the rest.
BY_USES = 0.6


def pairs_of(run: str) -> Counter[tuple[str, str]]:
    """What is said of "it" is said of whatever the review calls the item."""
    columns = ["voice", "kind", "polarity", "link", "aspect", "verb", "words"]
    rows = (RunFolder.open(run, needs="label") / "statements").read_table(columns).to_pylist()
    called = {row["voice"]: row["aspect"] for row in rows if row["kind"] == Kind.REVIEW}
    praise = (row for row in rows if row["kind"] == Kind.OPINION and row["polarity"] > 0 and row["link"] != Link.LOOSE)
    pairs = ((row["aspect"] or called[row["voice"]], f"{row['verb']} {row['words']}".strip()) for row in praise)
    return Counter(pair for pair in pairs if all(pair))


def tower(inputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Dropout(0.4), nn.Linear(inputs, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, WIDTH))


def loss_of(things: torch.Tensor, qualities: torch.Tensor) -> torch.Tensor:
    """Tells each pair from the batch's other pairings, at even odds, so that a score is a log ratio."""
    scores = things @ qualities.T
    return softplus(-scores.diagonal()).mean() + softplus(scores).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", nargs="+")
    torch.manual_seed(0)
    corpora = []
    for counts in map(pairs_of, parser.parse_args().runs):
        sides = zip(("thing", "quality"), zip(*counts, strict=True), strict=True)
        inputs = [4 * torch.from_numpy(inputs_of(side, phrases)) for side, phrases in sides]
        weights = torch.tensor(list(counts.values())) ** BY_USES
        held = torch.rand(len(weights)) < 2000 / len(weights)
        corpora.append((inputs, weights * ~held, held))
    towers = [tower(side.shape[1]) for side in corpora[0][0]]
    adam = torch.optim.AdamW([one for each in towers for one in each.parameters()], 3e-3, weight_decay=1)
    rate = torch.optim.lr_scheduler.OneCycleLR(adam, 3e-3, total_steps=STEPS, pct_start=0.05)
    for step in range(STEPS):
        inputs, weights, _ = corpora[step % len(corpora)]
        chosen = torch.multinomial(weights, BATCH, replacement=True)
        adam.zero_grad()
        loss_of(*(each(side[chosen]) for each, side in zip(towers, inputs, strict=True))).backward()
        adam.step()
        rate.step()
    stored = {}
    with torch.no_grad():
        for inputs, _, held in corpora:
            things, qualities = (each.eval()(side[held]) for each, side in zip(towers, inputs, strict=True))
            scores = things @ qualities.T
            print(f"{len(held):,} pairs; AUC of unseen ones {(scores.diagonal()[:, None] > scores).float().mean():.3f}")
        for side, each in zip(("thing", "quality"), towers, strict=True):
            each[1].weight *= 4
            stored |= {f"{side}_{at}": one.half().numpy() for at, one in enumerate(each.parameters())}
    np.savez(FILE, **stored)


if __name__ == "__main__":
    main()
