"""Reads a request with no server. Every word is accounted for, or else asked about."""

import itertools
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from ensue.language import english
from ensue.language.english import spoken
from ensue.language.grammar.asides import without_asides
from ensue.language.grammar.assembly import assemble
from ensue.language.grammar.clauses import ClauseWriter
from ensue.language.grammar.commands import Command
from ensue.language.grammar.phrases import Unexpected, parse
from ensue.language.grammar.pieces import cut
from ensue.language.grammar.referents import Referents
from ensue.language.grammar.roles import settled
from ensue.language.lexicon import MAX_LENGTH, Lexicon, Token, check_length
from ensue.language.mentions import mentions
from ensue.language.personal import Personal
from ensue.language.questions import Asker
from ensue.language.tastes import Tastes
from ensue.language.taught import read_with_taught
from ensue.language.unknowns import about_unknown, about_word
from ensue.language.wishes import without_wish
from ensue.model.domain import ANYTHING
from ensue.model.files import InputError
from ensue.model.profiles import Profile
from ensue.model.site import Site
from ensue.model.taught import DONE
from ensue.planning.situation import Situation
from ensue.state.belief import is_object
from ensue.state.dialogue import Reading
from ensue.state.task import ErrorCode, Task, TaskError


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
        ask = Asker(request, situation)
        try:
            read = partial(self._read, profile=profile, is_lasting=is_lasting)
            return read_with_taught(ask, situation.domain.tasks, self.lexicon, read)
        except Unexpected as error:
            raise about_word(error.token, ask) from None
        except InputError as error:
            raise TaskError(ErrorCode.NOT_READY, str(error)) from None

    def named(self, task: Task, taught: Iterable[str]) -> list[str]:
        """Those of some taught tasks whose names are in a task's request or its goal."""
        names, words = dict.fromkeys(taught, ()), english.split(task.request[:MAX_LENGTH])
        said = [name for each in mentions(words, names, self.lexicon) for name in each.tasks]
        return said + [c.what for c in task.goal if c.variable == DONE and c.what in names]

    def _read(self, ask: Asker, profile: Profile, is_lasting: bool) -> Reading:
        referents, tokens = Referents(ask.situation), self.lexicon.tokens(ask.text)
        tokens, wishes = without_wish(tokens, self._tastes)
        is_noted = is_lasting or any(
            t.text.startswith(("remember", "about me")) for t in tokens[:2]
        )
        tokens, facts = self._without_asides(tokens, ask, is_noted)
        phrases = parse(settled(self._known(tokens, ask), self.lexicon), self.lexicon)
        commands = assemble(cut(phrases), referents, ask)
        corrections = tuple(each for c in commands for each in _corrections(c, is_lasting))
        profile = profile.told([*facts, *wishes], corrections)
        personal = Personal(profile, self.lexicon, self._tastes, referents, ask)
        worded = ClauseWriter(commands, referents, personal, ask).write()
        passing = () if is_noted else english.TASTES["passing"]
        kept = [fact for fact in facts if not english.mentions(english.split(fact), passing)]
        if not (worded or kept or any(c.action == "keep" or c.negated for c in commands)):
            raise ask.again("I find nothing to do in that.")
        return Reading(
            tuple(clause for clause, _ in worded),
            tuple(wording for _, wording in worded),
            tuple(dict.fromkeys(personal.reasons)),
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
            is_diet = english.mentions(
                english.split(text), (*english.TASTES["grave"], *english.TASTES["diet"])
            )
            is_kept = (
                is_lasting or is_diet or any(each.is_sure for each in self._tastes.leanings([text]))
            )
            facts.extend([text] * is_kept)
            return is_kept

        return list(without_asides(tokens, is_fact)), facts

    def _known(self, tokens: list[Token], ask: Asker) -> list[Token]:
        """Take each unknown word for its synonym, or ask what it means."""
        known: list[Token] = []
        for is_unknown, group in itertools.groupby(tokens, lambda token: token.role == "unknown"):
            run = list(group)
            if not is_unknown:
                known += run
                continue
            words = tuple(word for token in run for word in token.words)
            token = Token("unknown", words=words, span=(run[0].span[0], run[-1].span[1]))
            akin, is_same = self.lexicon.speller.akin(words[:8]) or ((), False)
            if is_same:
                known.append(replace(self.lexicon.entries[akin], span=token.span, words=akin))
                continue
            after = next((each.role for each in tokens if each.span[0] >= token.span[1]), "")
            raise about_unknown(token, known, after, " ".join(akin), ask)
        return known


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
