"""Reads a request with no server. Every word is accounted for, or else asked about."""

from functools import partial

from ensue.language import english
from ensue.language.english import spoken
from ensue.language.grammar.asides import without_asides
from ensue.language.grammar.assembly import assemble
from ensue.language.grammar.clauses import ClauseWriter
from ensue.language.grammar.commands import Command
from ensue.language.grammar.delays import delays
from ensue.language.grammar.phrases import Unexpected, parse
from ensue.language.grammar.pieces import cut
from ensue.language.grammar.referents import Referents
from ensue.language.grammar.roles import settled
from ensue.language.inquiries import refuse_inquiry
from ensue.language.lexicon import MAX_LENGTH, Lexicon, Token, check_length
from ensue.language.mentions import Tasks, mentions
from ensue.language.personal import Personal
from ensue.language.questions import Asker
from ensue.language.tastes import Tastes
from ensue.language.taught import read_with_taught
from ensue.language.unknowns import about_word, without_unknowns
from ensue.language.wishes import Wishes
from ensue.model.domain import ANYTHING
from ensue.model.files import InputError
from ensue.model.profiles import Profile
from ensue.model.site import Site
from ensue.model.taught import DONE
from ensue.planning.situation import Situation
from ensue.state.belief import is_object
from ensue.state.dialogue import Reading
from ensue.state.task import ErrorCode, Task, TaskError

_OF_DIET = (*english.TASTES["grave"], *english.TASTES["diet"])


class Reader:
    def __init__(self, site: Site) -> None:
        self.lexicon, self._tastes = Lexicon(site), Tastes(site.domain)

    def read(
        self, request: str, situation: Situation, profile: Profile, is_lasting: bool = False
    ) -> Reading:
        """Raises ``NeedsAnswer`` unless the request has one meaning in this situation.

        With ``is_lasting``, all of it is taken as said "from now on".
        """
        check_length(request, "request")
        ask, tasks = Asker(request, situation), situation.domain.tasks
        try:
            refuse_inquiry(ask, tasks, self.lexicon)
            read = partial(self._read, profile=profile, is_lasting=is_lasting)
            return read_with_taught(ask, tasks, self.lexicon, read)
        except Unexpected as error:
            raise about_word(error.token, ask) from None
        except InputError as error:
            raise TaskError(ErrorCode.NOT_READY, str(error)) from None

    def named(self, task: Task, taught: Tasks) -> list[str]:
        """Those of some taught tasks that a task's request or its goal asks for."""
        words = english.split(task.request[:MAX_LENGTH])
        said = [name for each in mentions(words, taught, self.lexicon) for name in each.tasks]
        return said + [c.what for c in task.goal if c.variable == DONE and c.what in taught]

    def _read(self, ask: Asker, profile: Profile, is_lasting: bool) -> Reading:
        referents, wishes = Referents(ask.situation), Wishes(self._tastes, ask)
        tokens = self.lexicon.tokens(ask.text)
        tokens = tokens if is_lasting else wishes.plain(tokens)
        for delay in delays(tokens):
            raise about_word(delay, ask)
        is_noted = is_lasting or any(
            t.text.startswith(("remember", "about me")) for t in tokens[:2]
        )
        tokens, facts = self._without_asides(tokens, ask, is_noted)
        tokens = without_unknowns(tokens, self.lexicon, ask)
        phrases = parse(settled(tokens, self.lexicon), self.lexicon)
        commands = assemble(cut(phrases), referents, ask)
        corrections = tuple(each for c in commands for each in _corrections(c, is_lasting))
        profile = profile.told(facts, corrections)
        told = *wishes.implied, *profile.facts, *wishes.stated
        profile = profile.model_copy(update={"facts": told})
        personal = Personal(profile, self.lexicon, self._tastes, referents, ask)
        worded = ClauseWriter(commands, referents, personal, ask).write()
        passing = () if is_noted else english.TASTES["passing"]
        kept = [fact for fact in facts if not english.mentions(english.split(fact), passing)]
        is_idle = not (worded or kept or any(c.action == "keep" or c.negated for c in commands))
        if is_idle and not ask.scope:  # Beside a taught task, a remark is enough.
            raise ask.again("I find nothing to do in that.")
        return Reading(
            tuple(clause for clause, _ in worded),
            tuple(wording for _, wording in worded),
            tuple(dict.fromkeys((*personal.reasons, *wishes.doubts))),
            tuple(kept),
            corrections,
            personal.is_used,
        )

    def _without_asides(
        self, tokens: list[Token], ask: Asker, is_lasting: bool
    ) -> tuple[list[Token], list[str]]:
        """The tokens of the commands, and the facts that the speaker gives about themselves."""
        facts: list[str] = []

        def is_fact(clause: list[Token]) -> bool:
            leads = ("always", "because", "about")
            start = next((each for each in clause if each.role not in leads), clause[0])
            text = ask.request[start.span[0] : clause[-1].span[1]]
            is_kept = is_lasting or english.mentions(english.split(text), _OF_DIET)
            is_kept = is_kept or any(each.is_sure for each in self._tastes.leanings([text]))
            facts.extend([text] * is_kept)
            return is_kept

        return list(without_asides(tokens, is_fact)), facts


def _corrections(command: Command, is_lasting: bool) -> list[tuple[str, str]]:
    """What "no, mugs go in the cupboard" teaches."""
    is_rule = is_lasting or "always" in command.flags or {"no", "goes"} <= command.flags
    if not is_rule or "once" in command.flags or command.action != "move" or command.negated:
        return []
    return [
        (spoken(noun.what), spoken(command.target))
        for noun in command.things
        if isinstance(command.target, str)
        and not (noun.source or noun.values or noun.but or noun.traits or noun.quantity == "some")
        and noun.what != ANYTHING
        and not is_object(noun.what)
    ]
