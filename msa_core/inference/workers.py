"""Spreading chunks over processes on this machine.

Each worker has a pipe of its own. The standard library's pools share one, and wait for ever
if a worker is killed halfway through sending a result.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection
from multiprocessing.reduction import ForkingPickler
from queue import SimpleQueue
from typing import Any

from threadpoolctl import threadpool_limits

from msa_core.errors import MsaError
from msa_core.inference.scoring import GC_THRESHOLD, OrderedMap, ordered_results


@contextmanager
def process_map(workers: int) -> Iterator[OrderedMap]:
    """Yield a ``map`` that runs in ``workers`` processes, which share the cores between them."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    # A forked worker need not import everything again, but it would lack its parent's threads.
    forks = sys.platform == "linux" and threading.active_count() == 1 and "torch" not in sys.modules
    context: Any = multiprocessing.get_context("fork" if forks else "spawn")
    idle: SimpleQueue[Connection] = SimpleQueue()
    callers = ThreadPoolExecutor(workers)

    def run(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        def submit(item: Any) -> Callable[[], Any]:
            return callers.submit(_call, idle, ForkingPickler.dumps((function, item))).result

        return ordered_results(submit, items, lambda: 2 * workers)

    with ExitStack() as stack:
        stack.callback(callers.shutdown, cancel_futures=True)
        for _ in range(workers):
            ours, theirs = context.Pipe()
            worker = context.Process(target=_serve, args=(theirs, max(cores // workers, 1)), daemon=True)
            with theirs:
                worker.start()
            stack.callback(worker.join)
            stack.callback(worker.kill)  # A slow model could take minutes to finish its chunk.
            idle.put(ours)
        yield run


def _call(idle: SimpleQueue[Connection], task: memoryview) -> Any:
    pipe = idle.get()
    try:
        pipe.send_bytes(task)
        error, result = pipe.recv()
    except (EOFError, OSError) as broken:
        raise MsaError(
            "A worker was killed, perhaps for lack of memory.",
            "Run again with fewer workers.",
            flag="--workers",
        ) from broken
    finally:
        idle.put(pipe)
    if error:
        raise error
    return result


def _serve(pipe: Connection, threads: int) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threadpool_limits(threads)
    os.environ.setdefault("OMP_NUM_THREADS", str(threads))  # For torch, if a model imports it later.
    gc.set_threshold(GC_THRESHOLD)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_outcome(*pipe.recv()))


def _outcome(function: Callable[[Any], Any], item: Any) -> tuple[Exception | None, Any]:
    try:
        return None, function(item)
    except Exception as error:
        error.add_note(traceback.format_exc())
        return error, None


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
