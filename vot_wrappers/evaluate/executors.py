"""Where an evaluation's jobs run. Each function yields every job with its outcome, in the order they finish."""

import sys
from collections.abc import Generator
from concurrent.futures import as_completed
from concurrent.futures.process import BrokenProcessPool

from vot_wrappers.errors import CommandError
from vot_wrappers.evaluate.jobs import Failure, Job, release_trackers, run_job
from vot_wrappers.workers import default_jobs, local_workers, visible_gpus

Outcomes = Generator[tuple[Job, Failure | None], None, None]


def run_locally(jobs: list[Job], workers: int | None) -> Outcomes:
    gpus = visible_gpus()
    with local_workers(min(workers or default_jobs(gpus), len(jobs)), gpus) as pool:
        futures = {pool.submit(run_job, job): job for job in jobs}
        for future in as_completed(futures):
            if isinstance(error := future.exception(), BrokenProcessPool):
                oldest = next(job for other, job in futures.items() if not other.done() or other.exception())
                yield oldest, Failure("a worker was killed, perhaps for lack of memory: try fewer --jobs", str(error))
                return
            yield futures[future], future.result()


def run_on_cluster(jobs: list[Job], address: str) -> Outcomes:
    """The scheduler gives a dead worker's job to another, which goes on from the last whole run."""
    try:
        import distributed
    except ImportError:
        raise CommandError("--cluster needs Dask: install vot-trackers[cluster]") from None

    with distributed.Client(address, set_as_default=False) as client:
        if not client.nthreads():
            print(f"\nWaiting for a worker to join {address}", file=sys.stderr)
        futures = {client.submit(run_job, job, pure=False, priority=-place): job for place, job in enumerate(jobs)}
        try:
            for future in distributed.as_completed(futures, loop=client.loop):
                try:
                    outcome = future.result()
                except Exception as error:
                    outcome = Failure.of(error)
                yield futures[future], outcome
        finally:
            if client.status == "running":
                client.cancel(list(futures))
                client.run(release_trackers, jobs[0].assignment.evaluation, on_error="ignore")
