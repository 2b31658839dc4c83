"""Yes and no. A yes is built from a closed vocabulary: one foreign word is enough to stop it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sayso.language.grammar.courtesy import FILLERS, THANKS
from sayso.language.grammar.phrases import Phrases, vocabulary
from sayso.language.grammar.sentences import CONDITIONS, PRONOUNS, is_figure, opens_question
from sayso.language.grammar.tokens import Words

_PLAIN_YES = """
    yes, yeah, yea, yeh, yep, yup, yeap, ye, ya, yah, y, aye, ok, okay, okey, k, kk, sure (thing|),
    alright, all right, go ahead, go for it, do it, please do, confirm, confirmed, affirmative,
    absolutely, definitely, certainly, of course, 👍, yess, yse, yas
"""
BARE_YES = Phrases(_PLAIN_YES)
BARE_NO = Phrases("no, nope, nah, naw, n, no way, never mind, nevermind, nvm, cancel, negative, 👎")
_MANNERS = Phrases("please, pls, oh, um, uh, ah, well, then, and")

YES = Phrases(
    f"""
    {_PLAIN_YES}, right, correct, correctly, true, exactly, precisely, indeed, agreed, agree, good,
    great, fine, perfect, perfectly, excellent, awesome, amazing, fantastic, wonderful, nice,
    lovely, brilliant, super, cool, ideal, terrific, splendid, superb, accurate, valid, approved,
    approve, accept, accepted, acceptable, proceed, continue, apply, works,
    (will|would|should) work, (will|would|should) do, that'll (do|work), suits, (got|nailed) it,
    that's (it|the one), deal, that is (it|the one), spot on, you bet, for sure, by all means,
    go on, carry on, make it so, (do|make) (that|so|the change), (i|please) do, a fact,
    (sounds|that's|that is) better, roger, what i (want|wanted|meant|need|asked for), uh huh, mhm,
    totally, surely, positive, si, oui, (i'd|i would) (like|love) (that|it),
    i (like|love) (that|it), sounds like a plan, okie dokie, okey dokey, yessir, lgtm, happy with,
    why not, no doubt, no objection, (no|not a) problem, without a doubt, ship it
    """,
    typos="correct perfect confirm confirmed exactly absolutely definitely please great sounds",
)
_NO = Phrases(
    """
    no, nope, nah, naw, nay, nada, n, not, never, nothing, negative, negatory, false, wrong,
    incorrect, untrue, inaccurate, invalid, don't, didn't, isn't, wasn't, won't, doesn't, wouldn't,
    aren't, shouldn't, haven't, cancel, stop, abort, skip, pass, decline, reject, disagree, nvm,
    never mind, nevermind, forget (it|that|about it), (leave|scrap|scratch|drop) (it|that), 👎,
    keep (the|) (original|old one|old text), keep it (as it is|as is|as it was), changed my mind,
    (i'm|i am) (good|fine|ok|okay) (thanks|for now), hold off, mistake, mistaken, neither, none,
    (i'll|i will) pass, messed up, (right|correct|fine) (the first time|as it is|as it was|before),
    the (original|old one|old text) (is|was) (right|correct|fine|better)
    """,
    typos="incorrect negative cancel",
)
_NEUTRAL = vocabulary("""
    that that's this it it's is be would will that'll that'd it'll was sounds sound seems looks look
    all everything i i'm am i'd you you're you've we are have has got the a an to for with by me us
    my of on and so very really just quite pretty much completely entirely please pls thanks thank
    thx cheers lot oh ah um uh uhh hmm well now then sir sayso answer response reply statement
    information details say said what vote from can go ahead let's do did thing your help too most
    believe know hell heck case choice there same command result idea plan much kindly those these
    they them seem ma'am appreciate it'd we're assistance kind
""")
_NEUTRAL_IN_A_NO = _NEUTRAL | vocabulary("""
    sorry but actually think want need needed necessary like mean meant ask asked yet at time moment
    today way rather prefer bother worry work get understand looking after as one change changes
    anything anymore longer interested afraid later maybe perhaps wait oops alone about hard chance
    means more else second thought thoughts again though offer request gave given expected expecting
    searching told wanted quite current currently present point any interest
""")
_AFTER_NO = _NEUTRAL_IN_A_NO - {"one"}
_DOUBT = Phrases("""
    maybe, perhaps, possibly, probably, might, unsure, uncertain, undecided, dunno, idk, either,
    depends, (i|) (guess|suppose), not (really|so|too|to|quite|entirely|totally|) (sure|certain),
    (don't|do not) (really|) (know|mind|care|remember), no (idea|clue|opinion|preference), torn,
    (can't|cannot|can not|couldn't) (say|tell|decide|answer|remember|be sure), who knows, kind of,
    sort of, let me (think|check|see), (need|have) to think, hard to say, could be, may be,
    (hang|hold) on, (one|a) (sec|second|moment|minute), i think so, are you sure, (yes|) or no,
    yes and no, on the fence, haven't decided
""")
AMENDING = Phrases("""
    but, except, instead, rather, however, though, although, actually, only, make, change, switch,
    move, add, unless, provided, as long as, assuming, (how|what) about, what if, wait, first,
    before, after, later, should be, different, another, other, prefer, happen, happens
""")
_WANTING = Phrases(
    "(i|we) (really|just|) (want|need|meant|would like), (i'd|we'd) like, i'll, it'll"
)
_ASKS_ON = Phrases("""
    (i|i'd|i would) (also|) (need|want|like) (their|its|the) (address|phone|contact|number|price),
    (provide|send|share), (can|could|may) i (get|have|know) (the|their|its)
""")
_BEFORE_A_DETAIL = vocabulary("in on at to for from with by the a an and it's was is")
_AMBIGUOUS = Phrases("""
    (i'm|i am|we're|we are) (all|) (good|fine|ok|okay), (you're|you are) (great|good|amazing),
    (that's|that is|that will be|that would be) all, for now, was (right|fine)
""")
""" "I'm good" turns an offer down, and "it was right" may defend the old text."""
_CONFIRMING = vocabulary("with to right correct good fine true ok okay perfect great")
_ONWARD = Phrases("and, also, so, now, please, just, by the way, btw, oh")
_INFORMS = vocabulary("tell give provide let send find check show get confirm share list read look")
_SUBJECTS = PRONOUNS | {"that", "this", "everything", "the"}
_LONGEST = 60


@dataclass(frozen=True, slots=True)
class Answer:
    kind: Literal["yes", "no", "doubt"]
    end: int
    """Words from here on are a further question."""


def is_bare_yes(words: Words) -> bool:
    return _only(words, BARE_YES) and not words.question_mark(len(words))


def is_bare_no(words: Words) -> bool:
    return _only(words, BARE_NO) or words.keys in (["no", "thanks"], ["no", "thank", "you"])


def _only(words: Words, phrases: Phrases) -> bool:
    at, found = 0, False
    while at < len(words):
        end = phrases.match(words, at)
        found |= end > 0
        if not (at := end or _MANNERS.match(words, at)):
            return False
    return found


def opens_with_yes(words: Words) -> bool:
    return YES.match(words, _MANNERS.skip(words)) > 0


def opens_with_no(words: Words) -> bool:
    """ "No, ...", as opposed to "No milk left"."""
    at = 0
    while at < 4 and not BARE_NO.match(words, at) and words[at] in _NEUTRAL_IN_A_NO:
        at += 1
    end = BARE_NO.match(words, at)
    return end > 0 and (words.pause(end) or words[end] in _AFTER_NO)


def opens_like_an_answer(words: Words) -> bool:
    """ "Yes, ..." and "maybe ...", as opposed to "Yes Minister is on" and "Good bread is dear"."""
    at = _MANNERS.skip(words)
    if end := YES.match(words, at):
        follows = words[end] in _NEUTRAL_IN_A_NO or words[end] in CONDITIONS
        return (
            words.pause(end)
            or follows
            or (words[at][:1] == "y" and amends(words))
            or bool(AMENDING.match(words, end) or YES.match(words, end))
        )
    return words[at] in ("actually", "sorry", "wait", "oops") or _DOUBT.match(words, at) > 0


def might_answer(words: Words) -> bool:
    """Whether the words speak of the question or of the speaker, and not of some other thing."""
    return not amends(words) and (
        len(words) <= 2 or 2 * len(list(_foreign(words, _NEUTRAL_IN_A_NO))) <= len(words)
    )


def amends(words: Words) -> bool:
    """Whether there is any sign, before a further question, that something else is wanted."""
    end = further_question(words)
    if any(is_figure(word) for word in words.keys[:end]):
        return True
    cue = AMENDING.find(words, 0, end)
    if cue and words[cue[0]] == "but" and words[cue[0] - 1] == "sorry":
        cue = AMENDING.find(words, cue[1], end)
    return cue is not None or _WANTING.find(words, 0, end) is not None


def is_doubtful(words: Words) -> bool:
    return _DOUBT.find(words) is not None


def is_negated(words: Words) -> bool:
    return _NO.find(words) is not None


def is_all_answer(words: Words) -> bool:
    """A quick test, which most notes fail at their first or second word."""
    return next(_foreign(words, _NEUTRAL_IN_A_NO), None) is None


def answer(words: Words) -> Answer | None:
    """A yes, a no or a doubt that uses no foreign word, up to any further question."""
    end = further_question(words)
    head = words.part(0, end)
    if len(head) > _LONGEST or not is_all_answer(head):
        return None
    if is_doubtful(head):
        put_off = "later" in head.keys and is_negated(head)  # "not now, maybe later"
        return Answer("no" if put_off else "doubt", end)
    if is_yes(head) and next(_foreign(head), None) is None:
        return Answer("yes" if is_unreserved(words, end) else "doubt", end)
    if is_negated(head):
        return Answer("doubt" if BARE_YES.match(head) and not _sure_no(head) else "no", end)
    return None


def _sure_no(words: Words) -> bool:
    """ "Absolutely not" and "ok, never mind" open like a yes."""
    return words[0] != "yes" and "but" not in words.keys


def is_yes(words: Words) -> bool:
    """Whether there is a word of agreement, and no denial outside an idiom like "why not"."""
    at, agreed = 0, False
    while at < len(words):
        yes, no = YES.match(words, at), _NO.match(words, at)
        if no > yes:
            return False
        agreed |= yes > 0
        at = yes or at + 1
    lukewarm = _AMBIGUOUS.find(words)
    return agreed and not (lukewarm and words[lukewarm[1]] not in _CONFIRMING and words[0] != "yes")


def could_be_yes(words: Words, end: int) -> bool:
    """What a model's yes must still pass: too little is unexplained to hide an amendment."""
    head = words.part(0, end)
    unknown = list(_foreign(head))
    if is_negated(head) or is_doubtful(head) or amends(head) or not is_unreserved(words, end):
        return False
    if not CONDITIONS.isdisjoint(head.keys) or len(unknown) > (2 if is_yes(head) else 4):
        return False
    # "Yes, in Leeds" and "yes, the blue one" add a detail.
    return not any(head[at - 1] in _BEFORE_A_DETAIL or head.capitalised(at) for at in unknown if at)


def _foreign(words: Words, neutral: frozenset[str] = _NEUTRAL) -> Iterator[int]:
    """The places of the words that are no part of a plain answer."""
    at = 0
    while at < len(words):
        end = max(YES.match(words, at), _NO.match(words, at), _DOUBT.match(words, at))
        if not end and words[at] not in neutral:
            yield at
        at = end or at + 1


def further_question(words: Words) -> int:
    """Where a question starts after an answer, or the end of the words."""
    for at in range(1, min(len(words), _LONGEST)):
        asking = words[at][:2] in ("wh", "ho") and words[at - 1] not in ("is", "thats", "exactly")
        if not (words.pause(at) or words[at] == "and" or asking or words[at] in ("can", "could")):
            continue
        start = _ONWARD.skip(words, at)
        if YES.match(words, start) or _DOUBT.match(words, start):
            continue
        if words[start] in ("is", "was") and YES.match(words, start + 1):
            continue
        if words[start] == "what" and words[start + 1] in ("i", "you"):
            continue
        if _asks(words, start):
            return at
    return len(words)


def _asks(words: Words, at: int) -> bool:
    if words[at] in ("do", "will", "has") and words.question_mark(len(words)):
        return words[at + 1] not in ("it", "that") or words[at] != "do"
    return opens_question(words, at) or _ASKS_ON.match(words, at) > 0


def _inquires(words: Words, at: int) -> bool:
    """ "Is fine by me" and "what you said is right" only begin like questions."""
    if words[at] == "what":
        return words[at + 1] not in ("you", "i")
    return opens_question(words, at) and words[at + 1] in _SUBJECTS


def is_unreserved(words: Words, start: int) -> bool:
    """Whether a yes is no question itself, and what follows it only asks for information."""
    # "Is that right?" and "ok?" use only the words of a yes.
    first = FILLERS.skip(words)
    if words.question_mark(start) or (first < start and _inquires(words, first)):
        return False
    if AMENDING.find(words, start) or _DOUBT.find(words, start) or len(words) > 2 * _LONGEST:
        return False
    asking = False
    for at in range(start, len(words)):
        if at == start or words.full_stop(at):
            first = _ONWARD.skip(words, at)
            verb = _ONWARD.skip(words, first + 2)
            asking = words[first][:2] in ("wh", "ho")
            if words[first] in ("can", "could", "would", "will", "may", "shall", "should"):
                personal = words[first + 1] in ("you", "i", "we", "it")
                informs = words[first + 1] == "you" and words[verb] in _INFORMS
                if personal and not informs and not _ASKS_ON.match(words, first):
                    return False
            elif not _asks(words, first) and not THANKS.match(words, first):
                return False
        # "Isn't it the 26th?" is an amendment put politely.
        if _NO.match(words, at) or (not asking and is_figure(words[at])):
            return False
    return True
