"""Training and decoding at the papers' sizes, against the plain way. Needs no Ray, and uses a GPU if there is one.

    python benchmarks/generators.py RUN [--only ref2seq expansionnet acmlm workers] [--steps 8]

RUN has a dataset, ABAE and a 2018 dataset. Weights are untrained, so every beam runs to its limit. Plain training has
the same layers and torch's default Adam, on batches of like length padded to their longest text, in the faster of fp32
and bf16. The plain sampler edits the same templates in the same batches. With one thread, the clock is CPU time.
"""

import argparse
import os
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

os.environ.update(THP_MEM_ALLOC_ENABLE="1", GLOO_SOCKET_IFNAME="lo")

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
from scoring import DEVICE, clock
from torch import distributed
from torch.nn import functional as F

from justirec.generators import recurrent
from justirec.generators.decoding import pick
from justirec.generators.generator import Prompts
from justirec.generators.names import GENERATORS
from justirec.generators.neural import Facts
from justirec.nn.batches import Rows
from justirec.nn.hardware import best_dtype
from justirec.nn.model_folder import ASPECT_WORDS, VOCABULARY
from justirec.nn.optimiser import Optimiser
from justirec.store.run_folder import RunFolder
from justirec.text.vocabulary import Vocabulary
from justirec.text.voices import stable_hash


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


def rate(work, pieces, clock=clock):
    """Examples a second, after a first piece that is not timed."""
    work(pieces[0])
    began = clock()
    for piece in pieces[1:]:
        work(piece)
    return sum(map(len, pieces[1:])) / (clock() - began)


def batches(rows, size, steps):
    return list(islice(Rows.of(rows).batches(size, np.random.default_rng(0)), 1 + steps))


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
    return every_logit(model, ids.masked_fill(masked, model.mask), conditions), ids * masked


def every_logit(model, ids, conditions):
    states = model.bert(input_ids=ids, attention_mask=ids != 0).last_hidden_state
    memory = model.remember(model.bert.embeddings.word_embeddings(conditions), conditions)
    return model.head(states + model.mix(model.attention(states, memory)))


def plain_sampler(model, ids, places, chances, conditions):
    rows = torch.arange(len(ids), device=ids.device)
    for step, (place, chance) in enumerate(zip(places.unbind(1), chances.unbind(1), strict=True)):
        ids[rows, place] = model.mask
        logits = every_logit(model, ids, conditions)[rows, place] / model.settings.temperature
        logits = logits.masked_fill(~model.writable, -torch.inf)
        top = logits.topk(model.settings.top_k)
        from_all = step < ids.shape[1] - 2
        ids[rows, place] = pick(logits, chance) if from_all else top.indices[rows, pick(top.values, chance)]
    return ids


def plain_training(model, forward, dtype):
    optimiser = torch.optim.Adam(model.train().parameters(), 1e-4)

    def step(rows):
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=dtype == torch.bfloat16):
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


def one_of_two(rank, workers, run, steps, folder):
    torch.set_num_threads(1)
    distributed.init_process_group("gloo", Path(folder, f"meeting{workers}").as_uri(), rank=rank, world_size=workers)
    model, schedule, rows = prepare("ref2seq", *stored(run, "ref2seq"))
    own = rows.sort_by("group").slice(rank * len(rows) // workers, len(rows) // workers)
    own_batches = batches(own, schedule.batch_size // workers, 2 * steps)
    speed = workers * rate(our_training(model, schedule), own_batches, time.perf_counter)
    Path(folder, f"rate{workers}").write_text(str(speed))


def show(what, ours, plain):
    print(f"{what}: {ours:,.2f} against {plain:,.2f} a second, {ours / plain:.2f} times", flush=True)


PLAIN = {"ref2seq": plain_ref2seq, "expansionnet": plain_expansionnet, "acmlm": plain_acmlm}


def compare(name, model, schedule, rows, steps):
    unsorted, size = rows.drop_columns(rows.column_names[-1]), schedule.batch_size
    beams, templates = (256, 3 * steps) if DEVICE.type == "cpu" else (2048, 2048)
    if name == "ref2seq":
        print(f"beam search: {rate(decoding(model), batches(unsorted, beams, 2)):,.0f} a second", flush=True)
    if name == "acmlm":
        own = pa.array([[text] for text in rows["text"].unique()[:templates].to_pylist()])
        distinct = unsorted[:templates].drop_columns("item_references").append_column("item_references", own)
        ours = rate(decoding(model), [distinct[:1], distinct])
        with patch.object(type(model), "sample", plain_sampler):
            show("acmlm sampling", ours, rate(decoding(model), [distinct[:1], distinct]))
    ours = rate(our_training(model, schedule), batches(rows, size, steps))
    by_length = batches(unsorted.append_column("length", pc.utf8_length(rows["text"])), size, steps)
    # Emulated, bf16 would take many minutes.
    dtypes = {torch.float32, best_dtype(DEVICE, width=1024)}
    show(f"{name} training", ours, max(rate(plain_training(model, PLAIN[name], one), by_length) for one in dtypes))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run")
    parser.add_argument("--only", nargs="+", default=[*PLAIN, "workers"], choices=[*PLAIN, "workers"])
    parser.add_argument("--steps", type=int, default=8)
    args = parser.parse_args()
    run, steps = RunFolder.open(args.run, needs="label"), args.steps
    for name in (name for name in args.only if name in PLAIN):
        compare(name, *prepare(name, *stored(run, name)), steps)
    if "workers" in args.only and DEVICE.type == "cpu":
        with TemporaryDirectory() as folder:
            for workers in (2, 1):
                torch.multiprocessing.spawn(one_of_two, (workers, run, steps, folder), nprocs=workers)
            show("ref2seq on two workers, against one", *(float(Path(folder, f"rate{n}").read_text()) for n in (2, 1)))


if __name__ == "__main__":
    main()
