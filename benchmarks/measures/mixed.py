"""Everyday use: some turns need the model, some are recalls, and no work is put off."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from functools import partial
from time import perf_counter

from benchmarks.contenders import BASELINE, SAYSO, contender, profiled
from benchmarks.doors import Ask, http_door, stream_door
from benchmarks.final_state import check_final_state, index_caught_up, read_by_the_model
from benchmarks.load import Conversation, Said, WrongResult, conversations
from benchmarks.pacing import answered_within, flat_out, timed_turn
from benchmarks.results import Sample
from benchmarks.rig import Plan, Rig
from sayso.language.classifier import Classifier
from sayso.language.reading import Scene
from sayso.models.embedding import load_embedder
from sayso.settings import Settings

TALKS = 4


async def mixed(rig: Rig, plan: Plan) -> AsyncIterator[Sample]:
    settings = Settings(anthropic_api_key=None)
    classifier = Classifier(settings, await asyncio.to_thread(load_embedder, settings))
    programs = {SAYSO: plan.program} | ({BASELINE: plan.baseline} if plan.baseline else {})
    for name, program in list(programs.items()) * plan.runs:
        talks = conversations(TALKS)
        async with (
            rig.place() as place,
            contender(SAYSO, replace(place, program=program)) as server,
        ):
            async with stream_door(place) as ask, http_door(place) as http:
                await flat_out(ask, talks, plan.warm_seconds)
                await index_caught_up(place.database_url)
                before, related = sum(talk.turns for talk in talks), await http.related()
                async with profiled(server, plan.profile), answered_within(2 * plan.seconds):
                    began = perf_counter()
                    deadline = began + 2 * plan.seconds
                    await asyncio.gather(*(_talk(ask, t, classifier, deadline) for t in talks))
                    await index_caught_up(place.database_url)
                    seconds = perf_counter() - began
                if skipped := (await http.related()).skipped_since(related):
                    raise WrongResult(f"{skipped:.1f}% of drafts went without related notes")
            await check_final_state(place.database_url, talks)
            by_model = await read_by_the_model(place.database_url)
        turns = sum(talk.turns for talk in talks) - before
        yield Sample(name, {"turns/s": turns / seconds, "by the model %": 100 * by_model / turns})


async def _talk(ask: Ask, talk: Conversation, classifier: Classifier, deadline: float) -> None:
    oddity = partial(talk.oddity, lambda text: classifier.settle(text, Scene()) is None)
    usual: list[Callable[[], Said]] = [talk.speak] * 4
    ways = itertools.cycle([talk.question, *usual, oddity, *usual])
    while perf_counter() < deadline:
        await timed_turn(ask, talk, next(ways)())
