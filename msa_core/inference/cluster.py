"""Running work on a Dask cluster, which needs the optional ``dask`` extra."""

import uuid
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from msa_core.errors import MsaError
from msa_core.inference.scoring import OrderedMap, ordered_results

CONNECT_SECONDS = 10
WORKER_SECONDS = 120
CHECK_SECONDS = 10


@contextmanager
def cluster_map(address: str) -> Iterator[OrderedMap]:
    """Yield a ``map`` that runs on the scheduler's workers and returns each result once, in order.

    Each item travels with its task and stays with the scheduler until its result is fetched, so
    workers need no shared folder, and what a dead worker held is computed again by another.
    """
    try:
        import distributed
    except ImportError as error:
        raise MsaError("A cluster needs Dask.", "Install it with: pip install 'dask[distributed]'") from error

    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError, TypeError) as error:
        raise MsaError(
            f"No Dask scheduler answers at {address}.",
            "Start one with `dask scheduler`, "
            "and give the address that it prints, such as tcp://127.0.0.1:8786.",
        ) from error

    def submit(function: Callable[[Any], Any], item: Any) -> Callable[[], Any]:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # Inside a partial, the item is safe from Dask's search of arguments for keys and tasks.
            return partial(fetch, client.submit(partial(function, item), key=f"msa-{uuid.uuid4().hex}"))

    def fetch(future: Any) -> Any:
        while True:
            try:
                distributed.wait(future, timeout=CHECK_SECONDS)
            except TimeoutError:
                await_worker()
            else:
                return future.result()

    def await_worker() -> None:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except (TimeoutError, distributed.exceptions.WorkerStartTimeoutError) as error:
            raise MsaError(
                "The scheduler has no workers.", f"Start some with `dask worker {address}`, and run again."
            ) from error

    def run(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        try:
            yield from ordered_results(
                partial(submit, function), items, lambda: 2 * sum(client.nthreads().values()) + 2
            )
        except distributed.KilledWorker as error:
            raise MsaError(
                "One task ended every worker that tried it.", "Give the workers more memory."
            ) from error
        except (CancelledError, distributed.comm.CommClosedError) as error:
            raise MsaError(f"The scheduler at {address} went away.", "Start it and run again.") from error
        except (ModuleNotFoundError, RuntimeError) as error:
            if isinstance(error, RuntimeError) and "deserialization" not in str(error):
                raise
            raise MsaError(
                "The cluster cannot import the work.",
                "Install this MSA release on its scheduler and workers.",
            ) from error

    with client:
        await_worker()
        yield run
