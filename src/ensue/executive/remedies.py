"""What to change when a stage has failed. What has worked before is tried first.

Each remedy is an edge of the task graph, from a fault in a stage back into that stage. Its counts
are kept by the kinds and the regions involved, so they carry over to other objects and tasks.
"""

from collections import defaultdict
from dataclasses import dataclass

from ensue.executive.context import Context
from ensue.state.calls import Fault, ToolCall
from ensue.state.events import Kind

REGRASP = "regrasp"
_SLOWLY = "go slowly"
_ATTEMPTS = {REGRASP: 1, "vary": 1, "vary more": 2, _SLOWLY: 3}
"""The tool's ``attempt`` for each, in the order in which they are tried without experience."""
_NOT_THE_TOOL = (Fault.NEED_UNMET, Fault.INVARIANT_BROKEN)


@dataclass(frozen=True)
class _Edge:
    stage: str
    fault: Fault
    remedy: str


class Remedies:
    def __init__(self, context: Context) -> None:
        self._context, self._journal = context, context.memory.journal
        self._trying: dict[ToolCall, _Edge] = {}
        self._tried: defaultdict[ToolCall, list[str]] = defaultdict(list)

    def parameters(self, call: ToolCall, failures: int) -> dict[str, float]:
        edge = self._trying.get(call)
        return {"attempt": float(_ATTEMPTS[edge.remedy] if edge else failures)}

    def failed(self, call: ToolCall, fault: Fault) -> str | None:
        """Choose a remedy that this task has not tried for the stage yet, if there is one."""
        if fault in _NOT_THE_TOOL:
            return None
        self._close(call, worked=False)
        tracks = self._context.belief.tracks
        stage = str(
            ToolCall(call.name, tuple(tracks[a].kind if a in tracks else a for a in call.args))
        )
        counts = defaultdict(lambda: (0, 0), self._journal.edges(stage, fault))
        open_to = (each for each in _ATTEMPTS if each != REGRASP or fault is Fault.NO_PLACEMENT)
        remedy = max(
            (each for each in open_to if each not in self._tried[call]),
            key=lambda each: (counts[each][1] + 1) / (counts[each][0] + 2),
            default=None,
        )
        if remedy:
            self._tried[call].append(remedy)
            self._trying[call] = _Edge(stage, fault, remedy)
            if remedy == _SLOWLY:
                self._context.delicate.update(call.args[:1])
            tried, worked = counts[remedy]
            record = f", which has worked {worked} of {tried} times" if tried else ""
            self._context.emit(Kind.RECOVERY, f"{call}: {remedy}{record}", action=call, code=fault)
        return remedy

    def succeeded(self, call: ToolCall) -> None:
        self._close(call, worked=True)
        self._tried.pop(call, None)

    def _close(self, call: ToolCall, worked: bool) -> None:
        if edge := self._trying.pop(call, None):
            self._journal.count(edge.stage, edge.fault, edge.remedy, worked)
