"""A visitor without a browser: it makes a browser's requests to a server on loopback."""

import asyncio
import html
import json
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from covercore.options.discovery import discover
from covercore.study.model import Study
from covercore.study.saving import to_token
from covercore.study.sources import Source, world_of


def fresh_study(source: Source, seed: int) -> Study:
    """It begins with a pair of its own, so that no later step can come from a cache."""
    placed = discover(world_of(source), "random", 2, seed=seed)
    a, b = placed.world.named([placed.options[0].start, placed.options[0].end])
    return Study(world=source, steps=((a, b),), seed=seed)


@dataclass
class Visitor:
    port: int
    socket: Any
    study: Study = field(default_factory=Study)
    keys: str = ""  # the id of the component that sends clicks
    session: str = ""
    clicks: int = 0
    stories: set[str] = field(default_factory=set)  # every sentence shown since the last action

    async def open(self, study: Study) -> None:
        self.study, self.stories = study, set()
        request = BackMsg()
        request.rerun_script.query_string = f"s={to_token(study)}"
        request.rerun_script.is_history_navigation = True
        await self._run(request)

    async def add_pair(self) -> tuple[float, float]:
        """The seconds until λ₂ and both drawings have come, and until everything has."""
        self.study, self.clicks, self.stories = self.study.then("covering"), self.clicks + 1, set()
        event, began = [self.clicks, "add"], time.perf_counter()
        frame = await self._ask_directly(event)
        answered = time.perf_counter()
        self._read(frame.get("sentence", ""))
        request = BackMsg()
        log = json.dumps({"events": [[0, self.session], event]})
        request.rerun_script.widget_states.widgets.add(id=self.keys, json_value=log)
        drawn = await self._run(request)
        return (answered if frame else drawn) - began, time.perf_counter() - began

    async def _ask_directly(self, event: list[Any]) -> dict[str, str]:
        query = urlencode({"session": self.session, "events": json.dumps([event])})
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        with closing(writer):
            writer.write(f"GET /first-frame?{query} HTTP/1.0\r\n\r\n".encode())
            return json.loads((await reader.read()).partition(b"\r\n\r\n")[2])

    async def _run(self, request: BackMsg) -> float:
        """Returns the time at which the drawing came."""
        drawn = 0.0
        await self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            element = message.delta.new_element
            component = element.bidi_component
            if element.HasField("exception") or 'class="cc-problem"' in element.html.body:
                raise RuntimeError(f"The page showed an error: {element}")
            if component.id.endswith("-keys"):
                self.keys = component.id
                self.session = json.loads(component.bytes.splitlines()[0])["session"]
            elif component.id.endswith("-drawing"):
                drawn = time.perf_counter()
            elif component.id.endswith("-sentence"):
                self._read(component.bytes.decode())
            elif message.HasField("script_finished"):
                return drawn

    def _read(self, payload: str) -> None:
        if payload:
            markup = json.loads(payload.rpartition("\n")[2])
            self.stories.add(html.unescape(re.sub("<.*?>", "", markup)))


@asynccontextmanager
async def arriving(port: int) -> AsyncIterator[Visitor]:
    address = f"ws://127.0.0.1:{port}/_stcore/stream"
    async with connect(address, max_size=None, proxy=None, compression=None) as socket:
        yield Visitor(port, socket)
