"""The core of the planner node. It is stepped with the time and the belief, and never blocks."""

import contextlib
import logging
from concurrent.futures import Future
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ensue.executive.admission import check_fields, check_taught, earlier, naming_lacks
from ensue.executive.agenda import Agenda
from ensue.executive.attesting import verifiers
from ensue.executive.context import Context, Robot, Settings
from ensue.executive.conversation import Conversation, tell
from ensue.executive.journal import Entry, Journal
from ensue.executive.memory import LongTerm
from ensue.executive.mission import Mission
from ensue.executive.strangers import as_named
from ensue.language.reader import Reader
from ensue.model.profiles import Profile, Profiles
from ensue.model.regions import SHUT
from ensue.model.repertoire import Repertoire
from ensue.model.site import Site
from ensue.planning.goals import Goal, Meaning
from ensue.planning.graph import TaskGraph
from ensue.planning.operators import holds
from ensue.planning.planner import Planner
from ensue.planning.situation import Situation
from ensue.state.belief import UNKNOWN, Belief
from ensue.state.calls import ToolCall
from ensue.state.dialogue import Reading
from ensue.state.events import Event
from ensue.state.task import ErrorCode, Progress, Result, Task, TaskError
from ensue.state.variables import Condition, Variable
from ensue.tools.runner import Steps

if TYPE_CHECKING:  # Its client is an optional extra.
    from ensue.llm.adviser import Adviser


class Executive:
    """Starts tasks, and keeps what outlasts them, such as what has been cooked, or a pause."""

    def __init__(
        self,
        site: Site,
        robot: Robot,
        planner: Planner,
        settings: Settings,
        journal: Journal,
        profiles: Profiles,
        adviser: "Adviser | None" = None,
        repertoire: Repertoire | None = None,
    ) -> None:
        """A language model needs an adviser, and taught tasks a repertoire."""
        self.site, self.robot, self.planner, self.settings = site, robot, planner, settings
        verifiers(site.domain)  # One that cannot be imported is refused before anything moves.
        self.memory = LongTerm(journal)
        self.reader, self.profiles = Reader(site), profiles
        self.idle_since = 0.0
        """When the last task ended."""
        self.repertoire, self.adviser = repertoire, adviser

    def start(self, task_id: str, task: Task) -> "TaskRun":
        return TaskRun(self, task.task_id or task_id, task)

    def tell(self, user: str, text: str, belief: Belief) -> Future[str]:
        """Keep a fact or a correction, and move nothing. The future says what was kept."""
        situation = Situation(self.site, belief, self.memory.history)
        return self.planner.executor.submit(tell, self.reader, self.profiles, user, text, situation)


class TaskRun:
    def __init__(self, executive: Executive, task_id: str, task: Task) -> None:
        self.id = task_id
        self.result: Result | None = None
        """Set once the task has ended and the robot has stopped."""
        self._executive, self._journal = executive, executive.memory.journal
        repertoire = executive.repertoire
        site = repertoire.taught(executive.site) if repertoire else executive.site
        self._context = Context(
            site,
            executive.robot,
            executive.settings,
            executive.memory,
            repertoire,
            task,
            Goal((), site),
        )
        self._context.model = executive.adviser.consult() if executive.adviser else None
        self._conversation = Conversation(
            self._context, self._read, executive.reader.lexicon, executive.profiles
        )
        self._agenda: Agenda | None = None
        self._visible: set[str] | None = None
        self._abort: TaskError | None = None
        self._started = 0.0
        self._steps = self._run()

    @property
    def looking(self) -> bool:
        """Whether it is waiting for camera frames."""
        return self._context.looking

    @property
    def awaited(self) -> Future[Any] | None:
        """The call to a language model that is under way, unless the task is to end."""
        model = self._context.model
        return model.pending if model and not self._abort else None

    @property
    def graph(self) -> TaskGraph | None:
        """The plan being followed, once there is one."""
        return self._agenda.graph if self._agenda else None

    def cancel(self) -> None:
        self.abort(TaskError(ErrorCode.CANCELLED, "cancelled"))

    def abort(self, error: TaskError) -> None:
        """End the task at the next step. The motion stops, and what is held stays held."""
        self._abort = self._abort or error

    def note(self, event: Event) -> None:
        """Pass another node's event on to the journal and the client."""
        self._context.events.append(event)

    def step(self, now: float, belief: Belief) -> Progress:
        context = self._context
        context.now, context.belief = now, as_named(self._filtered(belief), context.memory.history)
        if not self._started:
            # A simulated clock reads 0 until its first tick, and the task's time counts from then.
            self._started, context.idle_since = now, self._executive.idle_since
            context.began = context.moved = context.touched = context.present
        limit = context.task.deadline or context.settings.deadline / context.speed
        if now > self._started + limit:
            self.abort(TaskError(ErrorCode.DEADLINE_EXCEEDED, f"not finished within {limit:g} s"))
        context.report_model_errors()
        if not (self._started or self._abort):
            return Progress(self.id)  # Events wait, since the task is not yet open in the journal.
        next(self._steps, None)
        events = context.hand_out()
        if (stage := context.stage) is None:
            return Progress(self.id, events=events)
        effects = [effect for effect in stage.effects if not effect.relative]
        state = tuple(belief.variable(effect.key) for effect in effects)
        targets = tuple(effect.target for effect in effects)
        return Progress(self.id, stage.number, stage.call, state, targets, events)

    def _read(self, request: str, situation: Situation, profile: Profile) -> Future[Reading]:
        executive, model = self._executive, self._context.model
        given = request, situation, profile
        offline = executive.planner.executor.submit(executive.reader.read, *given)
        return model.read(*given, offline) if model else offline

    def _filtered(self, belief: Belief) -> Belief:
        """The belief, less later discoveries where those are turned off."""
        if self._visible is None or self._visible >= set(belief.tracks):
            return belief
        return replace(belief, objects=tuple(t for t in belief.objects if t.id in self._visible))

    def _run(self) -> Steps[None]:
        context, work = self._context, self._work()
        try:
            while not self._abort:
                next(work)
                context.commit()
                yield
            raise self._abort
        except StopIteration as done:
            ending = done.value
        except TaskError as error:
            ending = self._conversation.ending(error)
        except Exception as error:
            logging.getLogger(__name__).exception("the task crashed")
            ending = TaskError(ErrorCode.INTERNAL_ERROR, repr(error))
        work.close()
        if context.model:
            context.model.cancel()
            context.report_model_errors()
        yield from context.wait(context.settings.patience, unless=context.has_stopped)
        result = ending if isinstance(ending, Result) else self._result(ending)
        is_kept = context.task_id or context.question
        if is_kept and result.error_code is not ErrorCode.JOURNAL_FAILED:
            try:
                self._enter()
                if self._agenda:
                    context.memory.forget_vanished(context.belief, lost_too=True)
                context.commit()
                self._journal.end(result)
            except TaskError as error:
                result = replace(result, message=f"{result.message}; {error}")
        self.result, self._executive.idle_since = result, context.now

    def _work(self) -> Steps[Result]:
        context, executive = self._context, self._executive
        entry = self._admit()
        answer, meaning = context.task.answer, entry.meaning if entry else Meaning()
        if entry and entry.result and not (meaning.question and (answer or context.task.discard)):
            return entry.result
        if entry:
            context.resume(entry)
            if context.task.discard:
                raise TaskError(ErrorCode.CANCELLED, "discarded")
        if entry and answer:
            meaning = self._conversation.take_answer(entry, answer)
            self._journal.reopen(self.id, context.began, context.task, meaning)
        self._conversation.open(meaning)
        if not context.task.plan_only:
            self._enter()
        yield from context.nodes_up()
        context.moved = context.present
        yield from context.frames()
        context.memory.forget_vanished(context.belief, lost_too=entry is None)
        if not context.settings.discovery:
            self._visible = set(context.belief.tracks)
        with naming_lacks(context, executive.reader):
            yield from self._conversation.understand()
        if not context.goal.clauses:
            self._conversation.learn()
            return self._result(TaskError(ErrorCode.NONE, "understood; nothing has to move"))
        self._agenda = Agenda(context, executive.planner)
        message = yield from Mission(context, self._agenda, self._conversation).run()
        reasons = context.goal.reading.reasons if context.goal.reading else ()
        return self._result(TaskError(ErrorCode.NONE, "; ".join((message, *reasons))))

    def _enter(self) -> None:
        """Put the task in the journal, unless it is there."""
        context = self._context
        if not context.task_id:
            self._journal.begin(self.id, context.began, context.task)
            context.task_id = self.id

    def _admit(self) -> Entry | None:
        """Refuse a goal that makes no sense. Gives the earlier task that it names, if any."""
        task = self._context.task
        check_fields(task)
        check_taught(self._context, self._executive.reader)
        entry = earlier(task, self._journal)
        starts = task.answer or not (entry or task.plan_only)
        if starts and (unfinished := self._journal.unfinished()):
            self.id = unfinished
            message = f"task {unfinished} is unfinished: send its task_id, to go on or to discard"
            raise TaskError(ErrorCode.UNFINISHED_TASK, message)
        return entry

    def _result(self, ending: TaskError) -> Result:
        context, agenda, code, message = self._context, self._agenda, ending.code, ending.message
        success = code is ErrorCode.NONE and not context.task.plan_only
        if (held := context.belief.held) and not context.question:
            message += f"; still holding {held.id}"
        state = context.situation.state
        result = Result(
            self.id,
            success,
            code,
            message,
            left=self._left(),
            planner_s=context.model.tally.seconds if context.model else 0.0,
            model_calls=context.model.tally.calls if context.model else 0,
            choices=tuple(context.question.choices) if context.question else (),
            unidentified=tuple(
                each.id for each in context.belief.objects if each.kind == UNKNOWN and not each.lost
            ),
            unsearched=tuple(n for n in context.site.regions if not state["searched", (n,)]),
        )
        if agenda is None:
            return result
        unmet: tuple[Condition, ...] = ()
        with contextlib.suppress(TaskError):  # An ambiguous goal has no conditions to list.
            unmet = () if success or code is ErrorCode.INTERNAL_ERROR else agenda.unmet()
        plan: tuple[ToolCall, ...] = () if success else agenda.stages[agenda.cursor :]
        seconds = result.planner_s + agenda.planner_s
        return replace(result, unmet=unmet, planner_s=seconds, plan=plan)

    def _left(self) -> tuple[Variable, ...]:
        """What is held or under way, by the domain's ``stable``, and each lid that is not shut."""
        belief, situation = self._context.belief, self._context.situation
        unstable = (each.key for each in situation.stable if not holds(each, situation.state))
        ajar = (lid.container for lid in belief.lids if lid.angle > SHUT)
        return (
            *(Variable(*key, situation.state[key]) for key in unstable if key in situation.state),
            *(Variable("open", (name,), True) for name in ajar),
        )
