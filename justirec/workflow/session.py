"""A command's hold on Ray: it joins or starts one, sizes its workers, and has a cluster checked before any work."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any

from justirec.cluster.session import cluster_address, ray_is_running, ray_session
from justirec.config import Compute, Device, Workers
from justirec.labelling.passes import InPlace, Split, Step
from justirec.store.storage import Location

# Work of fewer seconds than this is done sooner in this process than Ray could start, or than it could hand it out.
_SECONDS_TO_START_RAY, _SECONDS_TO_HAND_OUT = 15, 2
# A request to an object store, against a read from a disk.
_REMOTE_SLOWNESS = 10


class Session(ExitStack):
    """Ray starts with the first call for workers, which must come before importing anything that uses Ray."""

    def __init__(self, compute: Compute, out: Location | None, reads: Sequence[Location] = ()) -> None:
        super().__init__()
        self.compute, self.out, self.reads = compute, out, list(reads)
        self.on_cluster = cluster_address(compute.address) is not None
        # Whether the user has said where the work is to be done.
        self.wants_ray = bool(self.on_cluster or compute.workers or compute.device or ray_is_running())
        self._joined = self._checked = False

    def pool(self) -> Workers:
        """For work in independent pieces."""
        return self._sized(self.compute.device, None, share_gpus=True)

    def trainers(self, most: int | None = None, device: Device | None = None) -> Workers:
        """`most` caps the default."""
        return self._sized(device or self.compute.device, most, share_gpus=False)

    def replicas(self) -> Workers:
        """Serve replaces lost replicas itself."""
        self.enter_context(ray_session(self.compute.address, self.compute.cpus))
        from justirec.cluster.resources import most_replicas

        return self._after_checks(most_replicas(self.compute.workers, self.compute.device))

    def through(self, pieces: Sequence[Any], steps: Sequence[Step], seconds: float) -> Iterator[Any]:
        """As a labelling's `Crew`: on Ray Data, unless the work is too small for that."""
        uses_model = any(step.uses_model for step in steps)
        if self._is_for_ray(seconds, uses_model):
            workers = self._one_thread_each()
            from justirec.pipelines.stages import through

            return through(pieces, steps, workers)
        if self.on_cluster:
            # What is wrong with it is said before any work.
            self.pool()
        if uses_model:
            from justirec.nn.hardware import match_threads

            match_threads(Workers(count=1, cpus=1))
        return InPlace().through(pieces, steps, seconds)

    def spread(self, wholes: Sequence[Any], split: Split, work: Callable[[Any], Any], seconds: float) -> Iterator[Any]:
        if self._is_for_ray(seconds, uses_model=False):
            workers = self.pool()
            from justirec.pipelines.spreading import spread

            return spread(wholes, split, work, workers)
        return InPlace().spread(wholes, split, work, seconds)

    def failure_of(self, work: Callable[..., Any], *arguments: Any) -> Exception | None:
        workers = self._one_thread_each()
        from justirec.pipelines.stages import failure_of

        return failure_of(work, arguments, workers)

    def _is_for_ray(self, seconds: float, uses_model: bool) -> bool:
        seconds *= 1 if uses_model or self.out is None or self.out.is_local else _REMOTE_SLOWNESS
        if not (self.wants_ray or self._joined):
            return seconds >= _SECONDS_TO_START_RAY
        return uses_model or seconds >= _SECONDS_TO_HAND_OUT

    def _one_thread_each(self) -> Workers:
        """More threads would add in another order, and so let the number of workers tip a score over the threshold."""
        return (workers := self.pool()).but(cpus=min(1, workers.cpus))

    def _sized(self, device: Device | None, most: int | None, share_gpus: bool) -> Workers:
        if not self._joined:
            self.enter_context(ray_session(self.compute.address, self.compute.cpus))
        from justirec.cluster import autoscaler, losses, resources

        # Where lost nodes are replaced, Ray's own retries serve better than a restart.
        if not self._joined and self.on_cluster and not autoscaler.is_present():
            self.enter_context(losses.restarting_on_loss())
        self._joined = True
        return self._after_checks(resources.model_workers(self.compute.workers, device, most, share_gpus))

    def _after_checks(self, workers: Workers) -> Workers:
        """Once the workers are sized, so that the nodes which an autoscaler has added are checked too."""
        from justirec.cluster.checks import check_nodes, has_several_nodes

        if not self._checked and (self.on_cluster or has_several_nodes()):
            check_nodes(self.reads, self.out)
        self._checked = True
        return workers
