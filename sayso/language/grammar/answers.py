"""Yes and no. A yes is built from a closed vocabulary, so one foreign word is enough to stop it."""

from dataclasses import dataclass
from typing import Literal

from sayso.language.grammar import targets
from sayso.language.grammar.courtesy import FILLERS, LEADS, TAILS, THANKS
from sayso.language.grammar.phrases import Phrases, vocabulary
from sayso.language.grammar.sentences import PRONOUNS, opens_question
from sayso.language.grammar.tokens import Words
from sayso.schemas.base import QuestionKind
from sayso.schemas.intents import Affirm, Change, Command, Commit, Converse, Decline, Remove, Scene

_PLAIN_YES = """yes, yeah, yea, yeh, yep, yup, yeap, ye, ya, yah, y, aye, ok, okay, okey, k, kk,
    sure (thing|), alright, all right, go ahead, go for it, do it, please do, confirm, confirmed,
    affirmative, absolutely, definitely, certainly, of course, 👍, yess, yse, yas"""
_BARE_YES = Phrases(_PLAIN_YES)
_BARE_NO = Phrases(
    "no, nope, nah, naw, n, no way, never mind, nevermind, nvm, cancel, negative, 👎"
)
_MANNERS = Phrases("please, pls, oh, um, uh, ah, well, then, and")

_YES = Phrases(
    f"""{_PLAIN_YES}, right, correct, correctly, true, exactly, precisely, indeed, agreed, agree,
    good, great, fine, perfect, perfectly, excellent, awesome, amazing, fantastic, wonderful, nice,
    lovely, brilliant, super, cool, ideal, terrific, splendid, superb, accurate, valid, approved,
    approve, accept, accepted, acceptable, proceed, continue, apply, works, (will|would|should) work,
    (will|would|should) do, that'll (do|work), suits, (got|nailed) it, that's (it|the one), deal,
    that is (it|the one), spot on, you bet, for sure, by all means, go on, carry on, make it so,
    (do|make) (that|so|the change), (i|please) do, a fact, (sounds|that's|that is) better, roger,
    what i (want|wanted|meant|need|said|asked for), uh huh, mhm, totally, surely, positive, si, oui,
    (i'd|i would) (like|love) (that|it),
    i (like|love) (that|it), sounds like a plan, okie dokie, okey dokey, yessir, lgtm, happy with,
    why not, no doubt, no objection, (no|not a) problem, without a doubt, ship it, all set""",
    typos="correct perfect confirm confirmed exactly absolutely definitely please great sounds",
)
_NO = Phrases(
    """no, nope, nah, naw, nay, nada, n, not, never, nothing, negative, negatory, false, wrong,
    incorrect, untrue, inaccurate, invalid, don't, didn't, isn't, wasn't, won't, doesn't, wouldn't,
    aren't, shouldn't, haven't, cancel, stop, abort, skip, pass, decline, reject, disagree, nvm,
    never mind, nevermind, forget (it|that|about it), (leave|scrap|scratch|drop) (it|that), 👎,
    keep (the|) (original|old one|old text), keep it (as it is|as is|as it was), changed my mind,
    (i'm|i am) (good|fine|ok|okay) (thanks|for now), hold off, mistake, mistaken""",
    typos="incorrect negative cancel",
)
_NEUTRAL = vocabulary("""
    that that's this it it's is be would will that'll that'd it'll was sounds sound seems looks
    look all everything i i'm am i'd you you're you've we are have has got the a an to for with by
    me us my of on and so very really just quite pretty much completely entirely please pls thanks
    thank thx cheers lot oh ah um uh uhh hmm well now then sir sayso answer response reply statement
    information details say said what vote from can go ahead let's do did thing your help too
    most believe know hell heck case choice there
""")
_NEUTRAL_IN_A_NO = _NEUTRAL | vocabulary("""
    sorry but actually think want need needed necessary like mean meant ask asked yet at time
    moment today way rather prefer bother worry work get understand looking after as one change
    changes anything anymore longer interested afraid later maybe perhaps wait oops alone about
    hard chance means more else second thought thoughts again though offer request command
""")
_DOUBT = Phrases("""
    maybe, perhaps, possibly, probably, might, unsure, uncertain, undecided, dunno, idk, either,
    depends, (i|) (guess|suppose), (not|n't) (really|so|too|to|quite|entirely|totally|) (sure|certain),
    (don't|do not) (really|) (know|mind|care|remember), no (idea|clue|opinion|preference), torn,
    (can't|cannot|can not|couldn't) (say|tell|decide|answer|remember|be sure), who knows, kind of,
    sort of, let me (think|check|see), (need|have) to think, hard to say, could be, may be,
    (hang|hold) on, (one|a) (sec|second|moment|minute), i think so, are you sure, (yes|) or no,
    yes and no, on the fence, haven't decided
""")
AMENDING = Phrases("""
    but, except, instead, rather, however, though, although, actually, only, make, change, switch,
    move, add, also (add|make|put), unless, provided, as long as, assuming, (how|what) about,
    what if, wait, first, before, after, later, should be, different, another, other, prefer
""")
_WANTING = Phrases(
    "(i|we) (really|just|) (want|need|meant|would like), (i'd|we'd) like, i'll, it'll"
)
_ASKS_ON = Phrases("""
    (i|i'd|i would) (also|) (need|want|like) (their|its|the) (address|phone|contact|number|price),
    (provide|send|share), (can|could|may) i (get|have|know) (the|their|its)
""")
_ONWARD = Phrases("and, also, so, now, please, just, by the way, btw, oh")
_INFORMS = vocabulary("tell give provide let send find check show get confirm share list read look")
_ASIDE_WORDS = 60

_AGREED = Affirm(bare=False)
_SAVE_IT = Phrases("(save|commit) (it|that|the change|)")
_DISMISSING = Phrases("(forget|drop|scrap|bin) (it|that|them)")
_VERB_ANSWERS: tuple[tuple[set[QuestionKind], Phrases, tuple[Command, ...]], ...] = (
    ({"supersede"}, _SAVE_IT, (_AGREED,)),
    ({"reading", "hold"}, _SAVE_IT, (_AGREED, Commit())),
    ({"supersede", "reading"}, Phrases("(change|update|replace|fix) (it|that)"), (_AGREED,)),
    ({"supersede", "reading"}, Phrases("keep (it|that)"), (Converse(topic="doubt"),)),
    ({"hold"}, Phrases("(hold|note|keep|remember) (it|that)"), (_AGREED,)),
    ({"brief"}, Phrases("(make|write|render) (it|one)"), (_AGREED,)),
    ({"commit_all"}, Phrases("all (of them|), both, everything, (save|commit) them"), (_AGREED,)),
    ({"retract"}, Phrases("(retract|delete|remove|discard) (it|that|them|)"), (_AGREED,)),
    ({"retract"}, Phrases("keep (it|that|them)"), (Decline(bare=False),)),
)


@dataclass(frozen=True, slots=True)
class Answer:
    kind: Literal["yes", "no", "doubt"]
    end: int
    """Words from here on are a further question."""


def is_bare_yes(words: Words) -> bool:
    return _only(words, _BARE_YES) and not words.question_mark(len(words))


def is_bare_no(words: Words) -> bool:
    return _only(words, _BARE_NO) or words.keys in (["no", "thanks"], ["no", "thank", "you"])


def _only(words: Words, phrases: Phrases) -> bool:
    at, found = 0, False
    while at < len(words):
        end = phrases.match(words, at)
        found |= end > 0
        if not (at := end or _MANNERS.match(words, at)):
            return False
    return found


def opens_with_yes(words: Words) -> bool:
    return _YES.match(words, _MANNERS.skip(words)) > 0


def opens_with_no(words: Words) -> bool:
    """ "No, ...", as opposed to "No milk left"."""
    at = 0
    while at < 4 and not _BARE_NO.match(words, at) and words[at] in _NEUTRAL_IN_A_NO:
        at += 1
    end = _BARE_NO.match(words, at)
    return end > 0 and (words.pause(end) or words[end] in _NEUTRAL_IN_A_NO)


def opens_like_an_answer(words: Words) -> bool:
    """ "Yes, ..." and "maybe ...", as opposed to "Yes Minister is on" and "Good bread is dear"."""
    at = _MANNERS.skip(words)
    if end := _YES.match(words, at):
        return words.pause(end) or words[end] in _NEUTRAL_IN_A_NO or AMENDING.match(words, end) > 0
    return words[at] in ("actually", "sorry", "wait", "oops") or _DOUBT.match(words, at) > 0


def might_answer(words: Words) -> bool:
    """Whether the words speak of the question or of the speaker, and not of some other thing."""
    return not amends(words) and (
        len(words) <= 2 or 2 * len(foreign(words, _NEUTRAL_IN_A_NO)) <= len(words)
    )


def amends(words: Words) -> bool:
    """Whether there is any sign, before a further question, that something else is wanted."""
    end = further_question(words)
    if any(_is_figure(word) for word in words.keys[:end] if word != "one"):
        return True
    cue = AMENDING.find(words, 0, end)
    if cue and words[cue[0]] == "but" and words[cue[0] - 1] == "sorry":
        cue = AMENDING.find(words, cue[1], end)
    return cue is not None or _WANTING.find(words, 0, end) is not None


def before_commands(words: Words, commands: list[Command]) -> int:
    """The end of the answer in "yes, and drop 2" or "no, drop 2". In "ok drop 2" there is none."""
    if (end := _BARE_NO.match(words)) and words.pause(end):
        return 0 if any(isinstance(command, Change) for command in commands) else end
    end = THANKS.skip(words, _BARE_YES.match(words))
    # A change, or a command on "it", may be about the very item in question.
    apart = all(
        isinstance(command, Commit)
        or (isinstance(command, Remove) and command.target.kind != "that")
        for command in commands
    )
    return end if words[0][:1] == "y" and words[end] in ("and", "also") and apart else 0


def is_doubtful(words: Words) -> bool:
    return _DOUBT.find(words) is not None


def is_negated(words: Words) -> bool:
    return _NO.find(words) is not None


def answer(words: Words) -> Answer | None:
    """A yes, a no or a doubt that uses no foreign word, up to any further question."""
    end = further_question(words)
    head = words.part(0, end)
    if not head.keys or len(head) > _ASIDE_WORDS:
        return None
    if is_doubtful(head) and not foreign(head, _NEUTRAL_IN_A_NO):
        refused = opens_with_no(head) and head[1] not in ("idea", "clue", "opinion", "preference")
        put_off = "later" in head.keys and is_negated(head)
        return Answer("no" if put_off or (refused and "later" in head.keys) else "doubt", end)
    if is_yes(head) and not foreign(head):
        # "Is that right?" and "ok?" use only the words of a yes.
        asks = words.question_mark(end) or (opens_question(head, 0) and head[1] in _SUBJECTS)
        return Answer("doubt" if asks or not _harmless(words, end) else "yes", end)
    if is_negated(head) and not foreign(head, _NEUTRAL_IN_A_NO):
        return Answer("doubt" if _BARE_YES.match(head) and not _sure_no(head) else "no", end)
    return None


_SUBJECTS = PRONOUNS | {"that", "this", "everything", "the"}


def _sure_no(words: Words) -> bool:
    """ "Absolutely not" and "ok, never mind" open like a yes."""
    return words[0] != "yes" and "but" not in words.keys


def is_yes(words: Words) -> bool:
    """Whether there is a word of agreement, and no denial outside an idiom like "why not"."""
    at, agreed = 0, False
    while at < len(words):
        yes, no = _YES.match(words, at), _NO.match(words, at)
        if no > yes:
            return False
        agreed |= yes > 0
        at = yes or at + 1
    # "I'm good" turns an offer down, and "it was right" may defend the old text.
    ambiguous = words[0] in ("im", "i") and words[len(words) - 1] in ("good", "fine", "ok", "okay")
    defends = words.keys[:2] == ["it", "was"]
    return agreed and not ambiguous and not defends


def foreign(words: Words, neutral: frozenset[str] = _NEUTRAL) -> list[int]:
    """The places of the words that are no part of a plain answer."""
    places, at = [], 0
    while at < len(words):
        end = max(_YES.match(words, at), _NO.match(words, at))
        if neutral is _NEUTRAL_IN_A_NO:
            end = max(end, _DOUBT.match(words, at))
        if not end and words[at] not in neutral:
            places.append(at)
        at = end or at + 1
    return places


def further_question(words: Words) -> int:
    """Where a question starts after an answer, or the end of the words."""
    for at in range(1, min(len(words), _ASIDE_WORDS)):
        asking = words[at][:2] in ("wh", "ho") and words[at - 1] not in ("is", "thats", "exactly")
        if not (words.pause(at) or words[at] == "and" or asking or words[at] in ("can", "could")):
            continue
        start = _ONWARD.skip(words, at)
        if _YES.match(words, start) or _DOUBT.match(words, start):
            continue
        if words[start] in ("is", "was") and _YES.match(words, start + 1):
            continue
        if words[start] == "what" and words[start + 1] in ("i", "you"):
            continue
        if opens_question(words, start) or _ASKS_ON.match(words, start):
            return at
        if words[start] == "do" and words.question_mark(len(words)):
            return at
    return len(words)


def _harmless(words: Words, start: int) -> bool:
    """Whether what follows a yes only asks for information, and so amends nothing."""
    if start == len(words):
        return True
    if AMENDING.find(words, start) or _DOUBT.find(words, start):
        return False
    asking = False
    for at in range(start, len(words)):
        if at == start or words.full_stop(at):
            first = _ONWARD.skip(words, at)
            verb = _ONWARD.skip(words, first + 2)
            asking = words[first][:2] in ("wh", "ho")
            if words[first] in ("can", "could", "would", "will", "may", "shall", "should"):
                personal = words[first + 1] in ("you", "i", "we", "it")
                if personal and words[verb] not in _INFORMS and not _ASKS_ON.match(words, first):
                    return False
            elif not (opens_question(words, first) or _ASKS_ON.match(words, first)):
                if words[first] != "do" and not FILLERS.match(words, first):
                    return False
        # "Isn't it the 26th?" is an amendment put politely.
        if _NO.match(words, at) or (not asking and _is_figure(words[at])):
            return False
    return True


def _is_figure(word: str) -> bool:
    return word[0].isdigit() or word in targets.NUMBER_WORDS or word.endswith("day")


def by_command(words: Words, scene: Scene) -> list[Command] | None:
    """An answer that repeats the verb: "yes, change it". What it means depends on the question."""
    at = 0
    while end := _YES.match(words, at) or LEADS.match(words, at):
        if _BARE_NO.match(words, at) or AMENDING.match(words, at):
            return None
        at = end
    if words.question_mark(len(words)) or scene.question is None:
        return None
    for questions, phrases, meaning in _VERB_ANSWERS:
        end = phrases.match(words, at) if scene.question in questions else 0
        if end and TAILS.skip(words, end) == len(words):
            return list(meaning)
    if scene.question == "retract" and opens_with_yes(words):
        end = _DISMISSING.match(words, at)
        return [Affirm(bare=False)] if end and TAILS.skip(words, end) == len(words) else None
    return None


def choice(words: Words, scene: Scene) -> int | None:
    """The index of the option that answers a "which" question."""
    options = [Words(option).keys for option in scene.options]
    for start in dict.fromkeys((0, _PICKING.skip(words))):
        keys = words.keys[start : TAILS.trim(words, start + 1)]
        for said in (words.keys[start:], keys):
            if said and options.count(said) == 1:
                return options.index(said)
    start = _PICKING.skip(words)
    found = targets.target(words, start)
    if found and TAILS.skip(words, found[1]) == len(words):
        target = found[0]
        places = target.positions
        if len(target.numbers) == 1 and not target.ranges:
            if [str(target.numbers[0])] in options:
                return options.index([str(target.numbers[0])])
            places = target.numbers if scene.question == "which_span" else ()
        if len(places) == 1 and 0 < abs(places[0]) <= len(options):
            return places[0] - 1 if places[0] > 0 else len(options) + places[0]
        if target.kind == "description":
            keys = Words(target.description).keys
    holders = [at for at, option in enumerate(options) if keys and set(keys) <= set(option)]
    return holders[0] if len(holders) == 1 else None


_PICKING = Phrases("um, uh, oh, ok, sorry, please, just, i (mean|meant), it's, that would be")
