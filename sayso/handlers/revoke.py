"""revoke_delegation: withdraw authority at once, from any engagement that it covers."""

from datetime import datetime

from sayso.handlers.authority import live_grants
from sayso.handlers.state import Decision, State, say
from sayso.handlers.targets import refusal, resolve
from sayso.handlers.writes import withdraw
from sayso.schemas.intents import Revoke
from sayso.schemas.results import Refused


def decide(state: State, command: Revoke, now: datetime) -> Decision:
    live = live_grants(state)
    refusals: list[Refused] = []
    target = command.target
    if target and target.kind == "that" and len(live) == 1:
        chosen = live
    elif target and (target.kind != "all" or target.excluding or target.about):
        found = resolve(state, target)
        live_refs = {grant.ref for grant in live}
        chosen = [item for item in found.items if item.ref in live_refs]
        refusals = found.refusals if target.kind == "numbers" else []
        if notes := [
            item for item in found.items if item.number in target.numbers and not item.grant
        ]:
            refusals.append(refusal("is_a_note", notes))
        if live and not chosen and target.kind != "numbers":
            refusals.append(Refused(reason="no_subject"))
    else:
        wanted = command.capabilities
        chosen = [i for i in live if not wanted or (i.grant and i.grant.capability in wanted)]
    if not chosen and not refusals:
        return say(Refused(reason="nothing_to_revoke"))
    chosen.sort(key=lambda grant: grant.state != "committed")
    return withdraw(state, chosen) + say(*refusals)
