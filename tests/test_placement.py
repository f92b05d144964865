"""Where a stage's workers go, and what it asks of an autoscaler. The GPUs are only declared."""

import subprocess
import sys
import time

from justirec.config import Workers

ON_TWO_CARDS = """
import time
from justirec.cluster.session import ray_session
from justirec.config import Workers
from justirec.labelling.passes import Step
with ray_session(cpus=1):
    import ray
    from justirec.pipelines.stages import through

    def note_the_card(cards):
        time.sleep(0.01)
        return [*cards, *map(int, ray.get_gpu_ids())]

    # Until every actor has started and had a piece.
    seen = set()
    for cards in through([[]] * 3000, [Step(note_the_card, uses_model=True)] * 2, Workers(count=2, cpus=0, gpus=1)):
        seen |= set(enumerate(cards))
        if len(seen) == 4:
            break
    print(sorted(seen), {group["state"] for group in ray.util.placement_group_table().values()})
"""


def test_each_model_step_runs_on_every_card_of_a_node_and_gives_it_back(shell):
    env = shell.env | {"RAY_OVERRIDE_RESOURCES": '{"GPU": 2}'}
    result = subprocess.run([sys.executable, "-c", ON_TWO_CARDS], env=env, capture_output=True, text=True, timeout=180)
    # Ray may also report the tasks that the `break` cut short.
    assert "[(0, 0), (0, 1), (1, 0), (1, 1)] {'REMOVED'}" in result.stdout.splitlines(), result.stderr


def test_a_busy_pool_asks_the_autoscaler_for_no_more_than_its_actors(cli, monkeypatch):
    from ray.data._internal.cluster_autoscaler import RateBasedClusterAutoscaler

    from justirec.pipelines.stages import on_actors

    asked, send = [], RateBasedClusterAutoscaler._send_resource_request

    def note(self, bundles):
        # It would otherwise ask every 10 seconds.
        self._min_gap_between_autoscaling_requests = 0.1
        asked.append(len(bundles))
        send(self, bundles)

    monkeypatch.setattr(RateBasedClusterAutoscaler, "_send_resource_request", note)
    list(on_actors([0.1] * 10, lambda: time.sleep, Workers(count=1, cpus=1)))
    assert max(asked) == 1
