"""What the server does once, as it starts. It listens at once, and loads the rest meanwhile."""

import gc
import sys
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from threadpoolctl import threadpool_limits

_importing = threading.Lock()  # two threads that import one package can deadlock


def router() -> Callable[[Path], None]:
    with _importing:
        from covercore.ui.navigation import run
    return run


def direct_answer(request: Request) -> Response:
    with _importing:
        from covercore.ui.shell.direct import answer
    frame = answer(*(request.query_params.get(name, "") for name in ("session", "events")))
    return JSONResponse(frame, headers={"Cache-Control": "no-store"})


ROUTES = [Route("/first-frame", direct_answer)]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # A direct answer lets go of the GIL at many NumPy calls, and waits this long to get it back.
    sys.setswitchinterval(0.0005)
    threading.Thread(target=_prepare, name="warm-up", daemon=True).start()
    yield


def _prepare() -> None:
    with _importing:
        from covercore.experiments.warm import warm_explore

        # BLAS threads spin while they wait, and would take the cores from other visitors.
        threadpool_limits(1)
    router()
    warm_explore()
    # What is loaded by now stays for good. A full collection would walk it all, and stall a click.
    gc.collect()
    gc.freeze()
