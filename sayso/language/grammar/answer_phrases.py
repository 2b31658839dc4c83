"""The words of which a yes, a no and a doubt are made."""

from sayso.language.grammar.phrases import Phrases, vocabulary
from sayso.language.grammar.sentences import PRONOUNS

_PLAIN_YES = """
    yes, yeah, yea, yeh, yep, yup, yeap, ye, ya, yah, y, aye, ok, okay, okey, k, kk, sure (thing|),
    alright, all right, go ahead, go for it, do it, please do, affirmative,
    absolutely, definitely, certainly, of course, 👍, yess, yse, yas
"""
BARE_YES = Phrases(_PLAIN_YES)
BARE_NO = Phrases("no, nope, nah, naw, n, no way, never mind, nevermind, nvm, cancel, negative, 👎")
MANNERS = Phrases("please, pls, oh, um, uh, ah, well, then, and")

YES = Phrases(
    f"""
    {_PLAIN_YES}, confirm, confirmed,
    right, correct, correctly, true, exactly, precisely, indeed, agreed, agree, good,
    great, fine, perfect, perfectly, excellent, awesome, amazing, fantastic, wonderful, nice,
    lovely, brilliant, super, cool, ideal, terrific, splendid, superb, accurate, valid, approved,
    approve, accept, accepted, acceptable, proceed, continue, apply, works,
    (will|would|should) work, (will|would|should) do, that'll (do|work), suits, (got|nailed) it,
    that's (it|the one), deal, that is (it|the one), spot on, you bet, for sure, by all means,
    go on, carry on, make it so, do (that|so),
    (make|apply|with|confirm) (that|the|this) (change|update|correction|edit),
    should be (fine|ok|okay|good|great|perfect|right),
    (that|this) one (works|is good|is fine|is right), (correct|right) (date|time|day|one), fits,
    it (sure|certainly) is, on all counts, on the money, unquestionably, sensible, reasonable,
    (i|please) do, a fact, (sounds|that's|that is) better, roger,
    what i (want|wanted|meant|need|asked for), uh huh, mhm, totally, surely, positive, si, oui,
    (i'd|i would) (like|love) (that|it), i (like|love) (that|it), sounds like a plan, okie dokie,
    okey dokey, yessir, lgtm, happy with, why not, no doubt, no objection, (no|not a) problem,
    without a doubt, ship it, exact, truth, factual, truthful, affirm, affirmed, affirmatively,
    concur, certain, definite, undoubtedly, obviously, naturally, gladly, yay, yeppers, yessiree,
    yas, sweet, neat, fab, fabulous, marvellous, marvelous, outstanding, satisfied, satisfactory,
    suitable, suit, agreeable, pleased, glad, delighted, delightful, beautiful, impressive, bingo,
    (spot|bang|dead|right) on, makes sense, checks out, (matches|match), adds up, fair enough,
    on point, in order, on board, be my guest, count me in, fire away, green light, thumbs up,
    (you|you've) got (that|this|everything|me), that's the (ticket|plan|case),
    that is (so|the case), it (is|does) indeed, (go|run) with (it|that),
    (i'll|i will) take (it|that), (get|got) it done, well done, (can|could) work, work (well|out),
    (i|we) (would|sure do), finalise, finalize, 100 (%|percent), 10 4,
    (no|without) (question|complaints|objections|issues), no changes needed, nothing to change,
    (couldn't|can't) (agree more|be better), i believe so, not (false|wrong|incorrect),
    (is|that's|it's) actually (true|right|correct)
    """,
    typos="correct correctly perfect perfectly confirm confirmed exactly absolutely definitely "
    "please great sounds right excellent affirmative wonderful"
    " fantastic awesome",
)
NO = Phrases(
    """
    no, nope, nah, naw, nay, nada, n, not, never, nothing, negative, negatory, false, wrong,
    incorrect, untrue, inaccurate, invalid, don't, didn't, isn't, wasn't, won't, doesn't, wouldn't,
    aren't, shouldn't, haven't, cancel, stop, abort, skip, pass, decline, reject, disagree, nvm,
    never mind, nevermind, forget (it|that|about it), (leave|scrap|scratch|drop) (it|that), 👎,
    keep (the|) (original|old one|old text), keep it (as it is|as is|as it was), changed my mind,
    (i'm|i am) (good|fine|ok|okay) (thanks|for now), hold off, bogus, rubbish, nonsense, erroneous,
    error, lie, refuse, deny, denied, object, misunderstood, misheard, unnecessary, way off,
    count me out, thumbs down, noo, nooo, nuh uh, uh uh, bad (idea|answer|response), mistake,
    mistaken, (can't|cannot) be (right|true|correct), neither, none, (i'll|i will) pass,
    (messed|mixed) up, ain't, hardly, far from, anything but, opposite of, fake, falsehood,
    backwards, already (correct|right), (fine|good enough) as (is|it is|it stands),
    (right|correct|fine) (the first time|as it is|as it was|before),
    the (original|old one|old text) (is|was) (right|correct|fine|better)
    """,
    typos="incorrect negative cancel",
)
NEUTRAL = vocabulary("""
    that that's this it it's is be would will that'll that'd it'll was sounds sound seems looks look
    all everything everything's i i'm am i'd i've you you're you've we we're are have has got the a
    an to for with by me us my of on and so very really just quite pretty much completely entirely
    please pls thanks thank thankyou thx cheers lot alot oh ah um uh uhh hmm well now then sir ma'am
    mate sayso answer answers response reply statement information info data details say said what
    vote from can go ahead let's do did does thing your too most believe hell heck case choice same
    command result idea plan kindly those these they them seem appreciate it'd resounding big solid
    firm huge total complete absolute hundred percent truly honestly clearly simply fully wholly
    utterly overwhelmingly extremely highly positively strongly wholeheartedly seemed sounded
    appears stated mentioned listed job enough
""")
"""Words that add nothing to a yes, and take nothing from it."""
NEUTRAL_AFTER_YES = NEUTRAL | vocabulary("""
    there kind how as about like love feel found get gotten been being done work worked working
    understood understand heard given saying answered way stuff things point here man buddy friend
    dear always going want wanted needs asked request requested looking out up helpful in option
    confirmation plans arrangement had mind ready
""")
"""Harmless only beside the word "yes" itself: "I want a good answer" agrees to nothing."""
NEUTRAL_IN_A_NO = NEUTRAL_AFTER_YES | vocabulary("""
    sorry but actually think know need needed necessary mean meant ask yet at time moment today
    rather prefer bother worry after one change changes anything anymore longer interested afraid
    later maybe perhaps wait oops alone hard chance means more else second thought thoughts again
    though offer gave expected expecting searching told current currently present any interest tell
    let keep damn dammit ugh bad terrible awful horrible poor plain flat dead close even doing make
    made says meaning thinking changed required require care bye goodbye i'll myself leave hold help
    assistance question getting wish opinion
""")
AFTER_NO = NEUTRAL_IN_A_NO - {"one"}
DOUBT = Phrases("""
    maybe, perhaps, possibly, probably, might, unsure, uncertain, undecided, dunno, idk, either,
    depends, (i|) (guess|suppose), not (really|so|too|to|quite|entirely|totally|) (sure|certain),
    (don't|do not) (really|) (know|mind|care|remember), no (idea|clue|opinion|preference), torn,
    (can't|cannot|can not|couldn't) (say|tell|decide|answer|remember|be sure), who knows, kind of,
    sort of, let me (think|check|see), (need|have) to think, hard to say, could be, may be,
    can be (true|right), (hang|hold) on, (one|a) (sec|second|moment|minute), i think so,
    are you sure, (yes|) or no, yes and no, on the fence, unclear, unaware, almost, nearly, partly,
    mostly, somewhat, roughly, whatever, (i|we) (have|need) to (check|ask|see),
    (half|more or less) (right|true), i doubt, (want|like) to (know|think) (more|about),
    haven't decided, up to you, can be correct, (will|i'll|have to|need to|going to) confirm
""")
AMENDING = Phrases("""
    but, except, instead, rather, however, though, although, actually, only, make, change, switch,
    move, add, unless, provided, as long as, assuming, (how|what) about, what if, wait, first,
    before, after, later, should be, different, another, other, prefer, happen, happens,
    (morning|afternoon|evening|weekend), use
""")
DETAIL = Phrases("""
    just (for|) (me|us), for (me|us) and, of us, same for, how it is, (it|i) was correct,
    i (said|had|got) it right, too good, confirm (that it|the details), you would say,
    be (exact|certain), (it|fine|good|ok|okay) as is, what i have, quite (all right|alright),
    myself, all of them, (say|do) (it|that) (exactly|correctly), truth please,
    i'm (all right|alright), you (are|sound|look|seem) (so|very|really|) (cool|nice|great|good)
""")
"""Made of the words of a yes, but "yes, just me" adds something and "I had it right" objects."""
WANTING = Phrases(
    "(i|we) (really|just|) (want|need|meant|would like), (i'd|we'd) like, i'll, it'll"
)
INFORMATION = vocabulary("""
    address phone contact telephone price prices cost costs fare total rating ratings name details
    information
""")
SEEKING = Phrases("""
    (i|i'd|i would|i'll|i will) (also|just|) (need|want|like), provide, send, share, give, get,
    (can|could|may) (i|i've|we|you)
""")
OBJECTING = Phrases("""
    but, except, instead, rather, however, though, actually, change, switch, unless, wait,
    (how|what) about, what if, why not, happen, happens, should, else, (other|earlier|cheaper),
    mean, the question, which (one|date|day|time), changing, repeat, you say, said,
    (date|that|it) again, did it say,
    options, how it is, have to, (certain|sure|right|correct)
""")
BEFORE_A_DETAIL = vocabulary("in on at to for from with by the a an and")
THANKING = Phrases("""
    (thanks|thank you) (so much|very much|a lot|) for (all|) (your|the) (kind|)
    (help|assistance|time), (thanks|thank you) for (confirming|checking|asking|helping),
    thanks (a bunch|a million|again), thank you again
""")
EXPLICIT_YES = vocabulary("yes yeah yea yeh yep yup yeap ye")
POINTING = vocabulary("that that's this it it's you you've you're everything")
AMBIGUOUS = Phrases("""
    as it was, (be|about) sure, sure (about|of) what, correct (it|that|what|the|this),
    (i'm|i am|we're|we are) (all|) (good|fine|ok|okay), (you're|you are) (great|good|amazing),
    (that's|that is|that will be|that would be) all, for now, confirm (my|our),
    was (right|fine|good)
""")
""" "I'm good" turns an offer down, and "it was right" may defend the old text."""
NO_AGREEMENT = Phrases("""
    (i'm|i am) (great|glad|happy with you), say yes, you (ok|okay|good|sure),
    do it (yourself|right|properly), (please|) be (accurate|correct|right|sure|good),
    say the (correct|right) (answer|thing),
    (you're|you are|you did) (awesome|great|cool|nice|brilliant|wonderful), it was (nice|great),
    (oh|) yeah right, (oh|well that's|) just (great|perfect), oh great, big deal, cool it,
    you agree, sure you (did|do|are)
""")
"""Whole turns that use only the words of a yes, and are not one."""
OPENERS = Phrases("""
    ok, okay, alright, all right, right, good, great, cool, so, now, well, um, uh, please,
    go (ahead|on), continue, proceed
""")
NO_REFUSAL = Phrases("ask, worry, no (change|changes|mistake|error|question)")
PROPOSAL = vocabulary("date text wording edit correction update version suggestion proposal")
CONFIRMING = vocabulary("with to right correct good fine true ok okay perfect great")
ONWARD = Phrases("and, also, so, now, please, just, kindly, then, by the way, btw, oh")
MODALS = vocabulary("can could would will may shall")
INFORMS = vocabulary("tell give provide let check show confirm inform share list read look")
FETCHES = vocabulary("get find send")
"""These may fetch a thing as well as a fact: "can you get me a bigger one?"."""
SUBJECTS = PRONOUNS | {"that", "this", "everything", "the"}
