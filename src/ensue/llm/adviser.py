"""A model as the executive uses it: to read a request, and in the mode ``plan`` to write plans."""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any

from ensue.llm import facts, prompts
from ensue.llm.answers import actions_of, reading_of
from ensue.llm.client import Client, Tally
from ensue.llm.options import ModelOptions
from ensue.llm.problem import Account, Problem, UnsoundError, check_plan
from ensue.llm.prompts import Message, Pictures
from ensue.llm.schemas import goal_schema, plan_schema
from ensue.model.profiles import Profile
from ensue.planning.planner import Plan
from ensue.planning.situation import Situation
from ensue.state.dialogue import Reading
from ensue.state.task import TaskError


class Adviser:
    """One for each executive. Nothing is sent before a task asks for something."""

    def __init__(self, options: ModelOptions, cameras: Callable[[], Pictures]) -> None:
        self.options, self.client, self._cameras = options, Client(options), cameras

    def messages(self, purpose: str, given: facts.Facts, pictures: Pictures) -> list[Message]:
        return prompts.messages(purpose, given, self.options.prompt == "in-context", pictures)

    def pictures(self) -> Pictures:
        return self._cameras() if self.options.vision else {}

    def consult(self) -> "Consultation":
        return Consultation(self)

    def close(self) -> None:
        self.client.close()


class Consultation:
    """One task's calls. Each gives a future at once, and ends the call before it."""

    def __init__(self, adviser: Adviser) -> None:
        self.tally = Tally()
        self.writes_plans = adviser.options.planner == "plan"
        self._adviser, self._client = adviser, adviser.client
        self._latest: Future[Any] | None = None
        self._rejected: list[facts.Facts] = []
        """The plans that have failed L1 since one last passed."""

    @property
    def pending(self) -> Future[Any] | None:
        return self._latest if self._latest and not self._latest.done() else None

    def cancel(self) -> None:
        if self._latest:
            self._latest.cancel()

    def _start[T](self, work: Coroutine[Any, Any, T]) -> Future[T]:
        self.cancel()
        self._latest = self._client.submit(work)
        return self._latest

    def read(
        self, request: str, situation: Situation, profile: Profile, offline: Future[Reading]
    ) -> Future[Reading]:
        """``offline`` is the reading made without a model. Only it can add to a profile."""
        if offline.done() and self._stands(_known(offline)):
            return offline
        pictures = self._adviser.pictures()

        async def work() -> Reading:
            with contextlib.suppress(TaskError):
                await asyncio.wrap_future(offline)
            if self._stands(known := _known(offline)):
                return known
            given = {
                **facts.vocabulary(situation),
                **facts.scene(situation, situation.state),
                "user": facts.preferences(profile),
                "request": request,
            }
            return await self._client.ask(
                self._adviser.messages("goal", given, pictures),
                goal_schema(situation),
                lambda answer: reading_of(answer, request, situation, known),
                self.tally,
            )

        return self._start(work())

    def _stands(self, known: Reading) -> bool:
        """A model that writes the plans is held to a goal that it did not write, if there is one.

        A remark that only teaches the profile needs no model.
        """
        return self.writes_plans if known.clauses else bool(known.facts or known.corrections)

    def plan(self, problem: Problem, account: Account) -> Future[Plan]:
        """The future raises ``UnsoundError`` if the plan fails L1. The next call says why."""
        situation, pictures = problem.situation, self._adviser.pictures()
        given = {
            "skills": facts.skills(situation),
            "request": account.request,
            **facts.scene(situation, problem.start),
            "completed": list(map(str, account.completed)),
            "trigger": account.trigger,
            "events": list(map(facts.happening, account.events)),
            "forbidden": sorted(map(str, problem.banned)),
            "milestones": [list(map(str, each)) for each in problem.milestones],
            "goal": list(map(str, problem.goal)),
        }

        async def work() -> Plan:
            stages = await self._client.ask(
                self._adviser.messages("plan", given | {"rejected": self._rejected}, pictures),
                plan_schema(situation),
                lambda answer: actions_of(answer, account.request, situation),
                self.tally,
            )
            try:
                check_plan(stages, problem)
            except UnsoundError as error:
                # What comes after the faulty action has not been checked, so it teaches nothing.
                checked = list(map(str, stages[: error.flaw.stage + 1]))
                self._rejected.append({"actions": checked, "reason": str(error)})
                raise
            self._rejected.clear()
            return Plan(stages, {}, 0.0)

        return self._start(work())


def _known(offline: Future[Reading]) -> Reading:
    try:
        return offline.result()
    except TaskError:
        return Reading()
