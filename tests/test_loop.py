"""The training loop, with no Ray."""

import pyarrow as pa
import pytest
import torch
from safetensors.torch import load_file
from torch import distributed, nn

from justirec.config import Schedule
from justirec.nn.batches import Rows
from justirec.nn.loop import learn
from justirec.nn.optimiser import Optimiser
from justirec.nn.recipe import Recipe, padded, save_weights
from justirec.store.storage import Location

CPU = torch.device("cpu")
ROWS = pa.table({"ids": [[1 + (row * step) % 7 for step in range(1 + row % 5)] for row in range(20)]})


class Toy(nn.Sequential):
    def forward(self, ids):
        logits = super().forward(ids[ids > 0])
        return nn.functional.cross_entropy(logits, ids[ids > 0] % 3, reduction="sum"), (ids > 0).sum()


class ToyRecipe(Recipe):
    name = "toy"

    def __init__(self, dropout=0.0, **schedule):
        self.dropout, self.schedule = dropout, Schedule(epochs=3, batch_size=4, learning_rate=0.1).but(**schedule)

    def build(self):
        return Toy(nn.Embedding(8, 4), nn.Dropout(self.dropout), nn.Linear(4, 3))

    def collate(self, rows, training):
        return {"ids": padded(rows["ids"].to_pylist())}


@pytest.mark.parametrize("calls", [3, 5, 6, 8, 18])
def test_a_resumed_training_ends_as_an_unbroken_one(calls, tmp_path):
    recipe, rows, file, countdown = ToyRecipe(0.3), Rows.of(ROWS), Location.of(tmp_path / "state"), [calls]

    def stop(state):
        countdown[0] -= 1
        if not countdown[0]:
            state.save(file)
            raise KeyboardInterrupt

    whole, record = learn(recipe, rows, rows, CPU)
    with pytest.raises(KeyboardInterrupt):
        learn(recipe, rows, rows, CPU, watch=stop)
    resumed, resumed_record = learn(recipe, rows, rows, CPU, file)
    assert resumed_record == record | {"resumed_at_step": calls - calls // 6}
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict(), rtol=0, atol=0)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_trains_as_a_cpu_does_and_its_checkpoint_goes_on_there(tmp_path):
    recipe, rows, file = ToyRecipe(), Rows.of(ROWS), Location.of(tmp_path / "state")
    expected, _ = learn(recipe, rows, rows, CPU)
    trained, _ = learn(recipe, rows, rows, torch.device("cuda"), watch=lambda s: s.progress.steps == 7 and s.save(file))
    for model in (trained.cpu(), learn(recipe, rows, rows, CPU, file)[0]):
        torch.testing.assert_close(model.state_dict(), expected.state_dict(), rtol=1e-2, atol=1e-2)


def test_it_stops_early_and_keeps_the_best_epoch():
    class Contrary(ToyRecipe):
        def measure(self, model, batch):
            return super().measure(model, batch) * torch.tensor([-1, 1])

    model, record = learn(Contrary(epochs=9, patience=2), Rows.of(ROWS), Rows.of(ROWS), CPU)
    assert ([epoch["epoch"] for epoch in record["history"]], record["best"]["epoch"]) == ([1, 2, 3], 1)
    loss, count = model(padded(ROWS["ids"].to_pylist()))
    assert -loss.item() / count.item() == pytest.approx(record["best"]["loss"], rel=1e-5)


def two_steps(rows):
    recipe = ToyRecipe()
    torch.manual_seed(0)
    step = Optimiser(model := recipe.build(), recipe.schedule, 10)
    for done in range(2):
        step(recipe.collate(rows, training=True), done)
    return model


def worker(rank, folder):
    distributed.init_process_group("gloo", (folder / "meeting").as_uri(), rank=rank, world_size=2)
    # Very unequal numbers of tokens.
    save_weights(two_steps(ROWS.take([[0, 5], [3, 4]][rank])), folder / f"{rank}.safetensors")


def test_two_workers_take_the_same_steps_as_one(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    torch.multiprocessing.spawn(worker, (tmp_path,), nprocs=2)
    for rank in range(2):
        torch.testing.assert_close(
            load_file(tmp_path / f"{rank}.safetensors"), dict(two_steps(ROWS.take([0, 5, 3, 4])).state_dict())
        )
