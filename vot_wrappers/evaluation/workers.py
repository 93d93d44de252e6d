"""Worker processes that share this machine's cores and GPUs.

Nothing heavy is imported here: a worker must set its thread counts before the libraries that read them load.
"""

import multiprocessing
import os
import platform
import re
import shutil
import signal
import subprocess
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection
from multiprocessing.queues import SimpleQueue
from pathlib import Path

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


def core_count() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def processor_name() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return model[1] if model else platform.processor() or platform.machine()


def visible_gpus() -> list[str]:
    """The GPUs as CUDA_VISIBLE_DEVICES names them, found without loading torch."""
    if (chosen := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [gpu for gpu in chosen.split(",") if gpu not in ("", "-1")]
    if not shutil.which("nvidia-smi"):
        return []
    query = subprocess.run(["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"], capture_output=True, text=True)
    return query.stdout.split() if query.returncode == 0 else []


def shares(jobs: int, cores: int, gpus: list[str]) -> list[dict[str, str]]:
    """For each worker, the environment that gives it an equal part of the cores, and the GPUs in turn."""
    threads = dict.fromkeys(THREAD_VARIABLES, str(max(1, cores // jobs))) if jobs > 1 else {}
    return [threads | ({"CUDA_VISIBLE_DEVICES": gpus[job % len(gpus)]} if gpus else {}) for job in range(jobs)]


@contextmanager
def local_workers(jobs: int, gpus: list[str]) -> Iterator[ProcessPoolExecutor]:
    """A pool whose workers stop at once if the block raises or this process is killed."""
    context = multiprocessing.get_context("spawn")
    environments: SimpleQueue[dict[str, str]] = context.SimpleQueue()
    lifeline, our_end = context.Pipe(duplex=False)
    with our_end, ProcessPoolExecutor(jobs, context, _start_worker, (environments, lifeline)) as pool:
        # From a thread, since the queue's pipe may not hold them all until workers start to read.
        offers = shares(jobs, core_count(), gpus)
        threading.Thread(target=lambda: list(map(environments.put, offers)), daemon=True).start()
        try:
            yield pool
        except BaseException:
            our_end.close()
            raise


def _start_worker(environments: "SimpleQueue[dict[str, str]]", lifeline: Connection) -> None:
    os.environ.update(environments.get())
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_when_closed, args=(lifeline,), daemon=True).start()


def _exit_when_closed(lifeline: Connection) -> None:
    lifeline.poll(None)
    os._exit(1)
