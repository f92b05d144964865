"""Training and decoding at the papers' sizes, against the plain way. Needs no Ray, and uses a GPU if there is one.

    python benchmarks/generators.py RUN [--only ref2seq expansionnet acmlm workers] [--seconds 8]

RUN has a dataset, ABAE and a 2018 dataset. Weights are untrained, so every beam runs to its limit. Plain training has
the same layers, in fp32 with torch's default Adam, on random batches padded to their longest text; BERT's are padded
to the paper's 30 tokens. Plain decoding takes one example at a time.
"""

import argparse
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

os.environ.update(THP_MEM_ALLOC_ENABLE="1", GLOO_SOCKET_IFNAME="lo")

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
from torch import distributed
from torch.nn import functional as F

from justirec.generators import recurrent
from justirec.generators.decoding import pick
from justirec.generators.generator import Prompts
from justirec.generators.names import GENERATORS
from justirec.generators.neural import Facts
from justirec.nn.batches import Rows
from justirec.nn.hardware import best_device
from justirec.nn.model_folder import ASPECT_WORDS, VOCABULARY
from justirec.nn.optimiser import Optimiser
from justirec.store.run_folder import RunFolder
from justirec.text.vocabulary import Vocabulary
from justirec.text.voices import stable_hash

DEVICE = best_device()


def stored(run, name):
    """A generator's training rows, their vocabulary, and the coarse aspects."""
    dataset = run.dataset(GENERATORS[name].dataset)
    aspects = (run.model("abae") / ASPECT_WORDS).read_json() if name == "expansionnet" else []
    return (dataset / "train").read_table(), Vocabulary((dataset / VOCABULARY).read_json()), aspects


def prepare(name, rows, vocabulary, aspects, base=None):
    """The model, its schedule, and its training rows with what the loop batches by."""
    kind = GENERATORS[name]
    settings, schedule = kind.model_class.presets["paper"]
    users, items = ([stable_hash(one) for one in rows[side].to_pylist()] for side in ("user_id", "item_id"))
    torch.manual_seed(0)
    settings = settings.but(**kind.changes, base=base if name == "acmlm" else None)
    model = kind.model_class.new(settings, Facts(vocabulary, sorted(set(users)), sorted(set(items)), aspects))
    marked = ("group", pa.array(users)) if name == "ref2seq" else ("length", pc.utf8_length(rows["text"]))
    return model.to(DEVICE), schedule, rows.append_column(*marked)


def rate(work, pieces, seconds):
    """Examples a second, after a first piece that is not timed."""
    work(next(pieces))
    began, count = time.perf_counter(), 0
    for piece in pieces:
        work(piece)
        count += len(piece)
        if time.perf_counter() - began > seconds:
            break
    return count / (time.perf_counter() - began)


def batches(rows, size):
    return Rows.of(rows).batches(size, np.random.default_rng(0))


def our_training(model, schedule):
    step = Optimiser(model.train(), schedule, 1000)
    return lambda rows: step(model._on_device(rows), 0).tolist()


def plain_ref2seq(model, targets, **references):
    memories, state = [], 0
    for side, encoder in (("user", model.user), ("item", model.item)):
        ids = references[f"{side}_ids"][references[f"{side}_chosen"]]  # [batch, references, length]
        output, last = encoder.gru(model.embedding(ids.flatten(0, 1)))
        states = output.unflatten(2, (2, -1)).sum(2).unflatten(0, ids.shape[:2])
        values = torch.einsum("brlw,r->blw", states, encoder.mix) + encoder.bias
        memories.append(encoder.attention.remember(values, (ids != 0).sum(2).amax(1)))
        state = state + torch.einsum(
            "ldbrw,r->lbw", last.unflatten(0, (-1, 2)).unflatten(2, ids.shape[:2]), encoder.mix
        )
    features, _ = model.decoder(model.embedding(targets[:, :-1]), state.contiguous())
    return model._logits(features, memories, ..., None), targets[:, 1:]


def plain_expansionnet(model, targets, **inputs):
    with patch.object(recurrent, "_packed", recurrent.with_torch):
        memories, importance, state = model._encode(**inputs)
    vectors = model.embedding(targets[:, :-1])
    features, _ = model.decoder(vectors, state.transpose(0, 1).contiguous())
    return model._logits(vectors, model.dropout(features), memories, importance, ...), targets[:, 1:]


def plain_acmlm(model, ids, masked, conditions):
    ids, masked = (F.pad(tensor, (0, model.settings.max_tokens - ids.shape[1])) for tensor in (ids, masked))
    return every_logit(model, ids.masked_fill(masked, model.mask), conditions), ids * masked


def every_logit(model, ids, conditions):
    states = model.bert(input_ids=ids, attention_mask=ids != 0).last_hidden_state
    memory = model.remember(model.bert.embeddings.word_embeddings(conditions), conditions)
    return model.head(states + model.mix(model.attention(states, memory)))


def plain_sampler(model, ids, places, chances, conditions):
    for step, (place, chance) in enumerate(zip(places[0], chances.unbind(1), strict=True)):
        ids[0, place] = model.mask
        logits = every_logit(model, ids, conditions)[:, place] / model.settings.temperature
        logits = logits.masked_fill(~model.writable, -torch.inf)
        top = logits.topk(model.settings.top_k)
        ids[0, place] = pick(logits, chance) if step < ids.shape[1] - 2 else top.indices[0, pick(top.values, chance)]
    return ids


def plain_training(model, forward):
    optimiser = torch.optim.Adam(model.train().parameters(), 1e-4)

    def step(rows):
        logits, targets = forward(model, **model._on_device(rows))
        loss = F.cross_entropy(logits.flatten(0, -2), targets.flatten(), ignore_index=0)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        loss.item()

    return step


def decoding(model):
    return lambda rows: model.eval().write(Prompts(rows, lambda row: rows["item_references"][row].as_py()))


def one_of_two(rank, workers, run, seconds, folder):
    torch.set_num_threads(1)
    distributed.init_process_group("gloo", Path(folder, f"meeting{workers}").as_uri(), rank=rank, world_size=workers)
    model, schedule, rows = prepare("ref2seq", *stored(run, "ref2seq"))
    own = rows.sort_by("group").slice(rank * len(rows) // workers, len(rows) // workers)
    # A fixed number of steps, since every worker must take the same.
    steps = (batch for batch, _ in zip(batches(own, schedule.batch_size // workers), range(2 * seconds), strict=False))
    speed = workers * rate(our_training(model, schedule), steps, float("inf"))
    Path(folder, f"rate{workers}").write_text(str(speed))


def show(what, ours, plain):
    print(f"{what}: {ours:,.2f} against {plain:,.2f} a second, {ours / plain:.2f} times", flush=True)


PLAIN = {"ref2seq": plain_ref2seq, "expansionnet": plain_expansionnet, "acmlm": plain_acmlm}


def compare(name, model, schedule, rows, seconds):
    unsorted, size = rows.drop_columns(rows.column_names[-1]), schedule.batch_size
    beams, templates = (256, 96) if DEVICE.type == "cpu" else (2048, 2048)
    if name == "ref2seq":
        show("beam search", *(rate(decoding(model), batches(unsorted, n), seconds / 2) for n in (beams, 1)))
    if name == "acmlm":
        # Templates of one length, as a large job would find for each batch.
        same = unsorted[:templates].drop_columns("item_references")
        same = same.append_column("item_references", [[["The soup here is rich and very tasty"]] * templates])
        ours = rate(decoding(model), iter([same[:1], same]), seconds)
        with patch.object(type(model), "sample", plain_sampler):
            show("acmlm sampling", ours, rate(decoding(model), batches(same, 1), seconds))
    ours = rate(our_training(model, schedule), batches(rows, size), seconds)
    show(f"{name} training", ours, rate(plain_training(model, PLAIN[name]), batches(unsorted, size), seconds))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run")
    parser.add_argument("--only", nargs="+", default=[*PLAIN, "workers"], choices=[*PLAIN, "workers"])
    parser.add_argument("--seconds", type=int, default=8)
    args = parser.parse_args()
    run, seconds = RunFolder.open(args.run, needs="label"), args.seconds
    for name in (name for name in args.only if name in PLAIN):
        compare(name, *prepare(name, *stored(run, name)), seconds)
    if "workers" in args.only and DEVICE.type == "cpu":
        with TemporaryDirectory() as folder:
            for workers in (2, 1):
                torch.multiprocessing.spawn(one_of_two, (workers, run, seconds, folder), nprocs=workers)
            show("ref2seq on two workers, against one", *(float(Path(folder, f"rate{n}").read_text()) for n in (2, 1)))


if __name__ == "__main__":
    main()
