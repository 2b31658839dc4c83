"""undo: reverse this client's last turn that wrote, whole, by appending versions."""

from datetime import datetime

from sayso.handlers.needs import ITEMS_WRITTEN, Needs
from sayso.handlers.plans import plan_of
from sayso.handlers.questions import LIFETIME, ask
from sayso.handlers.state import Decision, State, Touch, say
from sayso.handlers.targets import refusal
from sayso.handlers.writes import revise, revised
from sayso.schemas.claims import acts
from sayso.schemas.intents import Undo
from sayso.schemas.records import Item
from sayso.schemas.results import Refused, Undone


def needs(state: State, command: Undo) -> Needs:
    wrote = state.focus.wrote
    return Needs(touches=(wrote[-1], command.after)) if wrote else Needs()


def decide(state: State, command: Undo, now: datetime) -> Decision:
    if not state.focus.wrote:
        return say(Refused(reason="nothing_to_undo"))
    touches = state.touches[:ITEMS_WRITTEN]
    own = [touch for touch in touches if touch.left.engagement_id == state.engagement_id]
    pairs = [(touch, state.items[touch.left.number]) for touch in own]
    if not touches or any(item.state == "erased" for _, item in pairs):
        return say(Refused(reason="gone_for_good"))
    if moved := [item for touch, item in pairs if acts(touch.left, item)]:
        return say(refusal("moved_since", moved, quote=True))

    changes = [(item, _reversed(state, touch, item)) for touch, item in pairs]
    changes = [(item, back) for item, back in changes if acts(item, back)]
    revoked = any(touch.left.grant and touch.left.state == "retracted" for touch in touches)
    kept = say(Refused(reason="authority_stays")) if revoked else Decision()
    if revoked and not changes:
        return kept
    undone = revise(state, *changes)
    goes_on = len(state.touches) > len(touches)
    if not command.confirmed and now - touches[0].at >= LIFETIME:
        about = [item for item, _ in changes]
        plan = plan_of(state, undone.writes, goes_on=goes_on)
        return ask(state, "undo", [Undo(confirmed=True)], now, about=about, plan=plan)
    if goes_on:
        return undone + Decision(then=(Undo(confirmed=True, after=own[-1].left.number),))
    return undone + kept + say(Undone())


def _reversed(state: State, touch: Touch, item: Item) -> Item:
    if item.grant and item.state != "held":
        # Authority never comes back, and undoing its commit revokes it.
        if item.state == "committed":
            return revised(state, item, state="retracted")
        if item.state == "retracted":
            return item
    if touch.before is None:
        return revised(state, item, state="discarded", left_as="undo")
    return revised(state, touch.before._replace(version=item.version))
