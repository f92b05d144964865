"""What happens at a limit: of the device's memory, of a cascade's sample, of one writer to a store."""

import time

import numpy as np
import pytest
import torch
from pyarrow import fs

from justirec import JustirecError
from justirec.classifiers.cascade import SAMPLE, calibrate, in_band
from justirec.classifiers.classifier import Classifier
from justirec.store import lease
from justirec.store.storage import Location


def test_out_of_memory_halves_the_batch_and_changes_no_score():
    classifier, edus = Classifier.load(), [f"The soup number {n} is {'very ' * (n % 7)}rich." for n in range(300)]
    expected, network, room = classifier.score(edus), classifier.network, [200]

    def cramped(ids, runs):
        if len(ids) > room[0]:
            raise torch.OutOfMemoryError
        return network(ids, runs)

    classifier.network = cramped
    assert classifier.score(edus) == pytest.approx(expected, abs=1e-5)
    assert 50 < classifier.budget.tokens <= 200
    room[0] = 3
    with pytest.raises(JustirecError, match="too little free memory"):
        classifier.score(edus)


@pytest.mark.parametrize("agreement", [0.95, 0.99])
@pytest.mark.parametrize("bias", [-1, 0, 1])
def test_a_calibrated_band_keeps_its_promise_on_other_edus(agreement, bias):
    random = np.random.default_rng(0)
    truth = random.normal(-2, 3, 100_000)
    slow, fast = (1 / (1 + np.exp(-logits)) for logits in (truth, truth + random.normal(bias, 1, len(truth))))
    rescored = in_band(fast, calibrate(fast[:SAMPLE], slow[:SAMPLE], 0.5, agreement))
    assert np.mean((np.where(rescored, slow, fast) >= 0.5) == (slow >= 0.5)) >= agreement
    assert rescored.mean() < 0.4


def test_a_store_without_locks_has_one_writer_and_forgives_a_dead_one(tmp_path, monkeypatch):
    monkeypatch.setattr(lease, "_SECONDS_A_BEAT", 0.25)
    folder = Location(fs.SubTreeFileSystem(str(tmp_path), fs.LocalFileSystem()), "run")
    with lease.sole_writer(folder), pytest.raises(JustirecError, match="another justirec"), lease.sole_writer(folder):
        pass
    assert not (folder / ".lock").exists()
    (folder / ".lock").write_bytes(b"of a writer that was killed")
    with lease.sole_writer(folder):
        time.sleep(0.1)
        assert b"killed" not in (folder / ".lock").read_bytes()
