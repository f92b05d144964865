"""A command's hold on Ray: it joins or starts one, sizes its workers, and has a cluster checked before any work."""

from collections.abc import Sequence
from contextlib import ExitStack

from justirec.cli.options import Compute
from justirec.cluster.session import cluster_address, ray_session
from justirec.config import Device, Workers
from justirec.store.storage import Location


class Session(ExitStack):
    """Ray starts with the first call for workers, which must come before importing anything that uses Ray."""

    def __init__(self, compute: Compute, out: Location | None, reads: Sequence[Location] = ()) -> None:
        super().__init__()
        self.compute, self.out, self.reads = compute, out, list(reads)
        self.on_cluster = cluster_address(compute.address) is not None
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
        if self.on_cluster and not self._checked:
            from justirec.cluster.checks import check_nodes

            check_nodes(self.reads, self.out)
            self._checked = True
        return workers
