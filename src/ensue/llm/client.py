"""Asks a server for one answer that fits a schema, and tries again within a budget.

The calls run on an event loop in a thread of their own. So nothing that asks ever blocks, and
cancelling a future closes its connection, which tells the server to stop generating.
"""

import asyncio
import json
import threading
import time
from collections import deque
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

import openai

from ensue.llm.options import ModelOptions, api_key
from ensue.llm.prompts import Message, correction
from ensue.llm.schemas import Schema, misfit
from ensue.llm.settings import KEY
from ensue.state.calls import Fault
from ensue.state.task import ErrorCode, TaskError

MAX_ANSWER = 200_000
"""Characters."""
_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 60.0
_QUOTED = 300
_SECRET = 8
"""A shorter key is a placeholder, such as "x", and blanking it out would garble answers."""


class CallError(Exception):
    """One call has brought no usable answer."""

    def __init__(self, code: Fault, message: str, pause: float = 0.0) -> None:
        super().__init__(" ".join(message.split())[:_QUOTED])
        self.code = code
        self.pause = pause
        """Seconds that the server has asked to be left alone."""


@dataclass
class Tally:
    """What one task's calls have come to. Only the client's thread adds to it."""

    calls: int = 0
    seconds: float = 0.0
    errors: deque[CallError] = field(default_factory=deque)


class Client:
    def __init__(self, options: ModelOptions) -> None:
        self._options, self._key = options, api_key()
        self._api = openai.AsyncOpenAI(
            base_url=options.server,
            api_key=self._key or "none",
            organization="",
            project="",
            max_retries=0,
            timeout=None,
            # A redirect would lead to a server that nobody has named.
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
        )
        self._create = self._api.chat.completions.with_raw_response.create
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="model", daemon=True)
        self._thread.start()

    def submit[T](self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def close(self) -> None:
        if not self._loop.is_closed():
            self.submit(self._wind_down()).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _wind_down(self) -> None:
        calls = asyncio.all_tasks() - {asyncio.current_task()}
        for call in calls:
            call.cancel()
        await asyncio.gather(*calls, return_exceptions=True)
        await self._api.close()

    async def ask[T](
        self, messages: list[Message], schema: Schema, read: Callable[[Any], T], tally: Tally
    ) -> T:
        """``read`` gets only what fits the schema, and may still raise ``CallError``."""
        began, tries, told = time.perf_counter(), 0, list[Message]()
        try:
            while True:
                text, tries = "", tries + 1
                tally.calls += 1
                try:
                    text = await self._call([*messages, *told], schema)
                    return read(self._parse(text, schema))
                except CallError as error:
                    tally.errors.append(error)
                    hopeless = error.code is Fault.MODEL_REFUSED or error.pause > _LONGEST_PAUSE
                    if hopeless or tries > self._options.retries:
                        message = f"{error.code} after {tries} call{'s' * (tries > 1)}: {error}"
                        raise TaskError(ErrorCode.MODEL_FAILED, message) from None
                    if error.code in (Fault.MODEL_INVALID, Fault.MODEL_TRUNCATED):
                        told = correction(text, str(error))
                    else:
                        usual = min(_FIRST_PAUSE * 2 ** (tries - 1), _LONGEST_PAUSE)
                        await asyncio.sleep(error.pause or usual)
        finally:
            tally.seconds += time.perf_counter() - began

    async def _call(self, messages: list[Any], schema: Schema) -> str:
        options = self._options
        try:
            # The client's own limit is on silence, which a server that trickles would never reach.
            async with asyncio.timeout(options.timeout):
                response = await self._create(
                    model=options.model,
                    messages=messages,
                    temperature=options.temperature,
                    max_tokens=options.max_tokens,
                    response_format={
                        "type": "json_schema",
                        "json_schema": {"name": "answer", "strict": True, "schema": schema},
                    },
                )
        except (TimeoutError, openai.APITimeoutError):
            raise CallError(Fault.MODEL_TIMEOUT, f"no answer in {options.timeout:g} s") from None
        except openai.APIConnectionError as error:
            message = self._blanked(f"{options.server}: {error.__cause__ or error}")
            raise CallError(Fault.MODEL_UNAVAILABLE, message) from None
        except openai.APIStatusError as error:
            raise self._refusal(error) from None
        try:
            choice = json.loads(response.content)["choices"][0]
            text, ending = choice["message"].get("content"), choice.get("finish_reason")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            message = f"{options.server} did not answer with a chat completion"
            raise CallError(Fault.MODEL_UNAVAILABLE, message) from None
        if ending == "length":
            message = f"the answer was cut off; max_tokens is {options.max_tokens}"
            raise CallError(Fault.MODEL_TRUNCATED, message)
        if ending == "content_filter" or not isinstance(text, str):
            raise CallError(Fault.MODEL_INVALID, "the answer is empty, or was withheld")
        if len(text) > MAX_ANSWER:
            raise CallError(Fault.MODEL_INVALID, f"the answer has over {MAX_ANSWER} characters")
        return self._blanked(text)

    def _refusal(self, error: openai.APIStatusError) -> CallError:
        status, body = error.status_code, error.body
        said = body.get("message", body) if isinstance(body, dict) else body
        hint = f" (is {KEY} right?)" if status in (401, 403) else ""
        message = self._blanked(f"HTTP {status}{hint}: {said or 'no reason given'}")
        wait = error.response.headers.get("retry-after", "")
        pause = float(wait) if wait.replace(".", "", 1).isdecimal() else 0.0
        if status == 429:
            return CallError(Fault.MODEL_RATE_LIMITED, message, pause)
        passing = status in (408, 409) or status >= 500
        return CallError(
            Fault.MODEL_UNAVAILABLE if passing else Fault.MODEL_REFUSED, message, pause
        )

    def _blanked(self, text: str) -> str:
        """Servers quote the key that they were sent, and what they say ends up in logs."""
        return text.replace(self._key, "***") if len(self._key) >= _SECRET else text

    @staticmethod
    def _parse(text: str, schema: Schema) -> Any:
        """A server that ignores the schema may put reasoning or a code fence round the JSON."""
        bare = text.rpartition("</think>")[2].strip()
        bare = bare.removeprefix("```json").removeprefix("```").removesuffix("```")
        try:
            answer = json.loads(bare)
            problem = misfit(answer, schema)
        except (ValueError, RecursionError) as error:
            problem = f"the answer is not JSON: {error}"
        if problem:
            raise CallError(Fault.MODEL_INVALID, problem)
        return answer
