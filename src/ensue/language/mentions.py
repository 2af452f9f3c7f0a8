"""Where a request says the name of a taught task, and does not merely use the same words."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from ensue.language import english
from ensue.language.embeddings import is_word
from ensue.language.english import Words
from ensue.language.lexicon import Lexicon, Token
from ensue.model.taught import TaughtTask
from ensue.state.belief import is_object

Tasks = Mapping[str, TaughtTask | None]
"""By name. None for one whose file cannot be read."""

_ARTICLES = {"the", "a", "an", "my", "our", "this", "that"}
_BREAKS = {".", ";", "!", "?", "then", "next", "finally", "afterwards"}
JOINTS = _BREAKS | {",", "and", "also"}
_COURTESY = {"please", "could", "can", "would", "will", "you", "kindly", "now", "just", "go", "do"}
_COURTESY |= {"thanks", "thank", "for", "me", "hi", "hello", "hey", "robot", "ok", "okay"}
SLIGHT = JOINTS | _COURTESY
_PARTICLES = {"up", "down", "out", "off", "away"}
_NOUNS = {"thing", "region", "lid", "it", "them", "anything"}
_BEFORE_NOUNS = {"the", "a", "all", "both", "some", "any", "number", "adjective", "trait"}
"""These two are roles in the lexicon."""
_LONG = 5
"""A word of so many letters may have one of them wrong."""


@dataclass(frozen=True)
class Mention:
    tasks: tuple[str, ...]
    """One, unless the words fit several equally well."""
    first: int
    stop: int
    objects: tuple[str, ...]
    """The ids that follow the name, to say which objects are meant."""
    may_share: bool
    """Whether it may be a verb that shares the next one's object: "open and close the box"."""


def mentions(texts: Words, tasks: Tasks, lexicon: Lexicon) -> Iterator[Mention]:
    """The longest fit wins."""
    phrases = [
        (name, english.split(phrase))
        for name, task in tasks.items()
        for phrase in (name, *(task.phrases if task else ()))
    ]
    place = 0
    while place < len(texts):
        fits = [(fit, name) for name, each in phrases if (fit := _fit(texts, place, each, lexicon))]
        if not fits:
            place += 1
            continue
        best, _ = max(fits)
        end = stop = best[0]
        for index, text in enumerate(texts[stop:], stop):
            if not (is_object(text) or (text == "and" and index > stop)):
                break
            end = index + 1 if is_object(text) else end
        names = tuple(dict.fromkeys(name for fit, name in fits if fit == best))
        is_joined = texts[stop : stop + 1] == ("and",) and not _is_break(texts[stop:])
        may_share = is_joined and bool(_sense(texts[place:stop], lexicon))
        yield Mention(names, place, end, tuple(filter(is_object, texts[stop:end])), may_share)
        place = end


def _fit(texts: Words, first: int, phrase: Words, lexicon: Lexicon) -> tuple[int, int, bool] | None:
    """Where a phrase ends, how many of its words are spelt right, and whether it is word for word.

    Articles count for nothing, unless one is the last word, as in "plan a".
    """
    if not phrase:
        return None
    words, place, exact = (*(w for w in phrase[:-1] if w not in _ARTICLES), phrase[-1]), first, 0
    for index, wanted in enumerate(words):
        while (index or phrase[0] in _ARTICLES) and place < len(texts):
            if texts[place] == wanted or texts[place] not in _ARTICLES:
                break
            place += 1
        if place == len(texts) or not _is_for(texts[place], wanted, lexicon):
            return None
        exact, place = exact + (texts[place] == wanted), place + 1
    if exact < max(len(words) - 1, 1) or _is_ordinary(words, texts[:first], texts[place:], lexicon):
        return None
    return place, exact, texts[first:place] == phrase


def _is_for(said: str, wanted: str, lexicon: Lexicon) -> bool:
    """A slip is English letters that make no word: to clear a table is not to clean it."""
    if said == wanted:
        return True
    is_near = len(wanted) >= _LONG and OSA.distance(said, wanted) == 1
    is_plain = (said + wanted).isascii() and (said + wanted).isalpha()
    return is_near and is_plain and (said,) not in lexicon.entries and not is_word(said)


def _sense(name: Words, lexicon: Lexicon) -> Token | None:
    """What a name means to the grammar, if it is one word to it: "mug", "open" or "tidy up"."""
    return lexicon.entries.get(name) or lexicon.entries.get(name[: -(name[-1] in _PARTICLES)])


def _is_ordinary(name: Words, before: Words, after: Words, lexicon: Lexicon) -> bool:
    """Whether a name that the grammar knows too, such as "open" or "mug", has its usual sense.

    A verb has if it has an object. Any other word has unless it is a whole sentence.
    """
    if not (token := _sense(name, lexicon)):
        return False
    if token.role != "verb" and token.role not in english.VERBS:
        return not (_is_break(before[::-1]) and _is_break(after))
    last, following = (
        each.role if (each := lexicon.entries.get(word)) else ""
        for word in (before[-1:], after[:1])
    )
    return last in _NOUNS or following in _NOUNS | _BEFORE_NOUNS


def _is_break(words: Sequence[str]) -> bool:
    """Whether a sentence ends before the first word that matters."""
    slight = list(itertools.takewhile(SLIGHT.__contains__, words))
    return len(slight) == len(words) or not _BREAKS.isdisjoint(slight)
