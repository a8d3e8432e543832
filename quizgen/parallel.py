"""Share the students of a large class among processes, keeping their order."""

import gc
import os
import sys
from collections.abc import Callable, Generator, Iterable
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from quizgen.errors import QuizgenError

T = TypeVar("T")
Progress = Callable[[int, int], None]  # called with the students done and the total

# Every problem makes thousands of short-lived objects, which the collector need not look at so often.
COLLECTION_THRESHOLD = 150_000

_job: Callable[[range], Iterable[Any]]


def processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def for_each(
    job: Callable[[int], T], count: int, workers: int | None, progress: Progress | None, batch: int = 16
) -> Generator[T, None, None]:
    """job(0), job(1) and so on. Close the iterator to stop the workers early."""
    return in_batches(partial(map, job), count, workers, progress, batch)


def in_batches(
    job: Callable[[range], Iterable[T]], count: int, workers: int | None, progress: Progress | None, batch: int = 16
) -> Generator[T, None, None]:
    """The same, for a job that takes several positions at once and gives a result for each."""
    from concurrent.futures import BrokenExecutor

    # Elsewhere a worker imports the caller's script afresh, which is only safe if the caller says so.
    workers = workers or (processors() if sys.platform == "linux" else 1)
    thresholds = gc.get_threshold()
    gc.set_threshold(COLLECTION_THRESHOLD)
    pool = None
    if workers > 1 and count >= 4 * batch:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        context = get_context("fork" if sys.platform == "linux" else "spawn")
        pool = ProcessPoolExecutor(min(workers, count // batch, 60), context, _start_worker, (job,))
    try:
        batches = [range(count)[start : start + batch] for start in range(0, count, batch)]
        results = chain.from_iterable(pool.map(_run_job, batches) if pool else map(job, batches))
        for done, result in enumerate(results, 1):
            if progress:
                progress(done, count)
            yield result
    except BrokenExecutor:
        raise QuizgenError(
            "A worker process was stopped, perhaps for lack of memory. Try again with --workers 1."
        ) from None
    finally:
        gc.set_threshold(*thresholds)
        if pool:
            pool.shutdown(cancel_futures=True)


def _start_worker(job: Callable[[range], Iterable[Any]]) -> None:
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    global _job
    _job = job
    gc.freeze()  # collecting among the parent's objects would copy their memory, and free nothing
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A worker that outlived a killed parent would keep the set's lock.
    Thread(target=end_with_parent, daemon=True).start()


def _run_job(positions: range) -> list[Any]:
    return list(_job(positions))
