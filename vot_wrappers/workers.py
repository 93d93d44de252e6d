"""Worker processes that share this machine's cores and GPUs.

Nothing heavy is imported here: a worker must set its thread counts before the libraries that read them load.
"""

import atexit
import multiprocessing
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")
BYTES_PER_JOB = 2_000_000_000


def core_count() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def default_jobs(device: str) -> int:
    """A job for each GPU that the device stands for, or else for each core, as far as memory allows."""
    if gpus := gpus_for(device):
        return len(gpus)
    if device.startswith("cuda"):
        return 1
    if not hasattr(os, "sysconf"):
        return core_count()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return max(1, min(core_count(), memory // BYTES_PER_JOB))


def processor_name() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return model[1] if model else platform.processor() or platform.machine()


def gpus_for(device: str) -> list[str]:
    """The GPUs to deal out, one to a worker, as CUDA_VISIBLE_DEVICES names them. They are found without torch.

    For cuda:N there are none: each worker sees all the cards, so that N keeps its meaning.
    """
    if device not in ("auto", "cuda"):
        return []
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
def local_workers(jobs: int, gpus: list[str]) -> Iterator[Executor]:
    """A pool whose workers clean up and stop as soon as the block ends or this process is killed."""
    if os.name == "posix":  # multiprocessing's helper must outlive a hang-up, and it inherits the blocked signal
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
        resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    context = multiprocessing.get_context("spawn")
    started = context.Value("i", 0)
    lifeline, our_end = context.Pipe(duplex=False)
    arguments = (shares(jobs, core_count(), gpus), started, lifeline)
    with ProcessPoolExecutor(jobs, context, _start_worker, arguments) as pool, our_end:
        yield pool


def _start_worker(environments: list[dict[str, str]], started: "Synchronized[int]", lifeline: Connection) -> None:
    with started.get_lock():
        os.environ.update(environments[started.value])
        started.value += 1
    for number in signal.Signals:
        if number.name in ("SIGINT", "SIGHUP"):  # they are the parent's to handle
            signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: None)  # the pool sends it once one worker has gone, mid clean-up
    threading.Thread(target=_exit_when_cut, args=(lifeline,)).start()


def _exit_when_cut(lifeline: Connection) -> None:
    """The main thread may be deep in a job, so this one does what a normal exit would."""
    try:
        lifeline.poll(None)
        atexit._run_exitfuncs()
        sys.stdout.flush()
    finally:
        os._exit(0)
