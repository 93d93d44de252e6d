"""Where an evaluation's jobs run. `run` yields every job with its outcome, in the order they finish."""

import sys
from collections.abc import Generator
from concurrent.futures import as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from vot.tracker import Tracker

from vot_wrappers.errors import CommandError
from vot_wrappers.evaluate.jobs import Failure, Job, release_trackers, run_job
from vot_wrappers.results.provenance import Maker, fingerprint_of, maker_of
from vot_wrappers.workers import default_jobs, gpus_for, local_workers

Outcomes = Generator[tuple[Job, Failure | None], None, None]


@dataclass(frozen=True)
class ThisMachine:
    workers: int | None

    def maker_of(self, tracker: Tracker) -> Maker:
        return maker_of(tracker)

    def run(self, jobs: list[Job]) -> Outcomes:
        """Trackers on different devices get different workers."""
        for device, group in groupby(jobs, lambda job: job.assignment.device):
            batch = list(group)
            with local_workers(min(self.workers or default_jobs(device), len(batch)), gpus_for(device)) as pool:
                futures = {pool.submit(run_job, job): job for job in batch}
                for future in as_completed(futures):
                    if isinstance(error := future.exception(), BrokenProcessPool):
                        oldest = next(job for other, job in futures.items() if not other.done() or other.exception())
                        reason = "a worker was killed, perhaps for lack of memory: try fewer --jobs"
                        yield oldest, Failure(reason, str(error))
                        return
                    yield futures[future], future.result()


@dataclass(frozen=True)
class Cluster:
    """Dask's scheduler gives a dead worker's job to another, which goes on from the last whole run."""

    address: str

    def maker_of(self, tracker: Tracker) -> Maker:
        """A worker's precision counts, not this machine's."""
        with self._client() as client:
            maker: Maker = client.submit(maker_of, tracker, pure=False).result()
        if maker.fingerprint != fingerprint_of(tracker):
            raise CommandError(f"the workers at {self.address} see other code or files for {tracker.reference}")
        return maker

    def run(self, jobs: list[Job]) -> Outcomes:
        with self._client() as client:
            from distributed import as_completed

            futures = {client.submit(run_job, job, pure=False, priority=-place): job for place, job in enumerate(jobs)}
            try:
                for future in as_completed(futures, loop=client.loop):
                    try:
                        outcome = future.result()
                    except Exception as error:
                        outcome = Failure.of(error)
                    yield futures[future], outcome
            finally:
                if client.status == "running":
                    client.cancel(list(futures))
                    client.run(release_trackers, jobs[0].assignment.evaluation, on_error="ignore")

    def _client(self) -> Any:
        try:
            import distributed
        except ImportError:
            raise CommandError("--cluster needs Dask: install vot-trackers[cluster]") from None

        client = distributed.Client(self.address, set_as_default=False)
        if not client.nthreads():
            print(f"\nWaiting for a worker to join {self.address}", file=sys.stderr)
        return client
