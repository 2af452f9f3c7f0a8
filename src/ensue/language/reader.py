"""Reads a request with no server. Every word is accounted for, or else asked about."""

import itertools
from dataclasses import replace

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
from ensue.language.lexicon import Lexicon, Token, check_length
from ensue.language.personal import Personal
from ensue.language.questions import Asker
from ensue.language.tastes import Tastes
from ensue.language.wishes import without_wish
from ensue.model.domain import ANYTHING
from ensue.model.files import InputError
from ensue.model.profiles import Profile
from ensue.model.site import Site
from ensue.planning.situation import Situation
from ensue.state.belief import is_object
from ensue.state.dialogue import NeedsAnswer, Question, Reading
from ensue.state.task import ErrorCode, TaskError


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
            return self._read(ask, profile, is_lasting)
        except Unexpected as error:
            raise _about_word(error.token, ask) from None
        except InputError as error:
            raise TaskError(ErrorCode.NOT_READY, str(error)) from None

    def _read(self, ask: Asker, profile: Profile, is_lasting: bool) -> Reading:
        referents, tokens = Referents(ask.situation), self.lexicon.tokens(ask.request)
        tokens, wishes = without_wish(tokens, self._tastes)
        tokens, facts = self._without_asides(tokens, ask, is_lasting)
        phrases = parse(settled(self._known(tokens, ask), self.lexicon), self.lexicon)
        commands = assemble(cut(phrases), referents, ask)
        corrections = tuple(each for c in commands for each in _corrections(c, is_lasting))
        profile = profile.told([*facts, *wishes], corrections)
        personal = Personal(profile, self.lexicon, self._tastes, referents, ask)
        worded = ClauseWriter(commands, referents, personal, ask).write()
        if not (worded or facts or any(c.action == "keep" or c.negated for c in commands)):
            raise ask.again("I find nothing to do in that.")
        passing = english.TASTES["passing"]
        kept = [f for f in facts if not (worded and english.mentions(english.split(f), passing))]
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
        is_lasting |= any(token.text.startswith("remember") for token in tokens[:2])
        facts: list[str] = []

        def is_fact(clause: list[Token]) -> bool:
            start = next(each for each in clause if each.role not in ("always", "because"))
            text = ask.request[start.span[0] : clause[-1].span[1]]
            is_diet = english.mentions(
                english.split(text), (*english.TASTES["grave"], *english.TASTES["diet"])
            )
            is_kept = is_lasting or is_diet or bool(self._tastes.leanings([text]))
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
            raise _about_unknown(token, [each.role for each in known], after, " ".join(akin), ask)
        return known


def _corrections(command: Command, is_lasting: bool) -> list[tuple[str, str]]:
    """What "no, mugs go in the cupboard" teaches."""
    is_rule = is_lasting or "always" in command.flags or {"no", "goes"} <= command.flags
    if not is_rule or command.action != "move" or command.negated:
        return []
    return [
        (spoken(noun.what), spoken(command.target))
        for noun in command.things
        if isinstance(command.target, str)
        and not (noun.source or noun.values or noun.but or noun.traits or noun.quantity == "some")
        and noun.what != ANYTHING
        and not is_object(noun.what)
    ]


def _about_unknown(
    token: Token, before: list[str], after: str, akin: str, ask: Asker
) -> NeedsAnswer:
    words, lead = ask.quote(token.span), [role for role in before if role != "epithet"]
    is_head = after not in ("thing", "region", "adjective")
    is_named = is_head and lead[-1:] in (["the"], ["a"], ["all"], ["both"], ["number"], ["of"])
    is_place = is_head and bool(
        {"in", "on", "to", "into", "onto", "from"} & set(lead[-1 - is_named :][:1])
    )
    if is_place:
        question = ask.for_place(
            f"I know no place called {words}. Which do you mean", token.span, form="{}"
        ).question
    elif is_named or (is_head and lead[-1:] in (["put"], ["move"], ["take"])):
        question = ask.for_thing(f"I know nothing called {words}.", token.span).question
    elif after in ("the", "all", "both", "a", "it", "them", "anything") and lead[-1:] != ["thing"]:
        return ask.again(f"I do not know how to {words}.")
    else:
        return _about_word(token, ask)
    if akin and not is_place:
        text = f"I know nothing called {words}. Do you mean {akin!r}?"
        return NeedsAnswer(
            Question(text, {"yes": ask.with_words(token.span, akin)}, question.frame)
        )
    return NeedsAnswer(question)


def _about_word(token: Token, ask: Asker) -> NeedsAnswer:
    words = ask.quote(token.span)
    if token.role == "if":
        return ask.again(f"I cannot act on a condition such as {words}.")
    if token.role == "later":
        text = f"I can only act at once, not {words}. Shall I do it now?"
        return ask.either(text, yes=ask.with_words(token.span, ""))
    if token.role == "or":
        return ask.again(f"{words} leaves a choice that I should not make.")
    if token.role != "unknown":
        return ask.again(f"I cannot make sense of {words} there.")
    text = f"I do not understand {words}. Shall I go ahead as if you had not said it?"
    return ask.either(text, yes=ask.with_words(token.span, ""))
