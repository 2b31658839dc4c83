"""What people say around a command without changing it."""

from sayso.language.grammar.phrases import Phrases, vocabulary

_FILLERS = """
    um, umm, uh, uhh, uhm, er, erm, ah, eh, hm, hmm, hmmm, mm, oh, ooh, well, so, like, now, just,
    ok, okay, k, kk, alright, all right, right, righto, yes, yeah, yep, yup, sure, fine, good,
    great, cool, perfect, nice, lovely, hey, hi, hello, yo, sayso, companion, please, pls, plz,
    kindly, and, then, also, but, plus, &, next, first, finally, lastly, after that, afterwards,
    anyway, actually, sorry, oops, whoops, wait, no, nope, nah, thanks, thank you, quickly,
    (hang|hold) on, on second (thought|thoughts), you know (what|), by the way, btw, i said,
    never mind, nevermind, come to think of it, in that case, while you're at it, one more thing,
    (nice|good|great) one, alrighty, okey dokey, okie dokie,
    only, (all|looks|sounds|that's|everything's) (good|fine|correct),
    if you (could|would|don't mind), when you (get|have) a (chance|moment|second|sec|minute)
"""
_REQUESTS = """
    (can|could|would|will) (you|u|ya) (possibly|maybe|), (can|could) we, (would|do) you mind, mind,
    (would|could) you be (able|so kind as|kind enough|good enough) to, any chance you (can|could),
    would it be possible (for you|) to,
    (do you think|i wonder if|i was wondering if) you (can|could|would)
"""
_WISHES = """
    (i'd|i would|we'd) (like|love) (you|) to, i (want|need) (you|) to, (i|) wanna,
    (gonna|going to) need you to, let's, let us, go (ahead|on) (and|),
    be a (dear|pal|love|star|sport) and, do me a (favour|favor) (and|), be so kind as to,
    (you|we) can, you may, feel free to, time to, might as well, simply,
    (it'd|it would) be (great|good|nice) if you (could|would), i think (you|we) can, definitely,
    (i'd|i would) (be grateful|appreciate it|love it) if you (could|would), please do,
    (make|be) sure (you|to)
"""
_ASIDES = """
    before i (forget|go), while (i remember|you're there), good (catch|point|stuff), moving on,
    on reflection, second (thought|thoughts), just in case, to be safe, there we go, all set,
    quick (one|thing), no rush, (as|like) (i said|discussed), nothing (else|) to add, no changes
"""

HESITATIONS = Phrases("um, umm, uh, uhh, er, erm, just, only")
FILLERS = Phrases(_FILLERS, typos="please actually")
REQUESTS = Phrases(_REQUESTS)
"""After one of these, a question mark is only manners."""
LEADS = Phrases(f"{_FILLERS}, {_REQUESTS}, {_WISHES}, {_ASIDES}", typos="please actually")
HEDGES = Phrases("""
    maybe, perhaps, probably, i (think|guess|suppose|reckon), (i|we) (should|might|could|will),
    i'll, we'll, you (should|could), (how|what) about (you|we|), why not, why don't (you|we), better
""")
"""A command after one of these is put as a question."""

_THANKS = """
    please, pls, plz, thanks (a lot|so much|very much|), thank you (so much|very much|), thx, ty,
    cheers, ta (very much|), (would|will|could|can) you, if you (can|could|would|don't mind),
    sayso, 👍
"""
THANKS = Phrases(_THANKS, typos="please thanks")
TAILS = Phrases(
    f"""
    {_THANKS}, for me, (right|) now, right away, too, as well, also, then, ok, okay, already,
    instead, only, for good, permanently, entirely, completely, altogether, actually, after all,
    as (is|it is|they are), mate, though, anyway, um, uh, yeah, i said, if possible, sorry,
    for now, and nothing else, lol, when you (can|get a chance), when you have a (sec|moment),
    asap, real quick, quickly, bye
    """,
    typos="please thanks",
)

JOINERS = vocabulary("and then also but plus & afterwards")
