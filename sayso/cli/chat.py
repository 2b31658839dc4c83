"""`sayso chat`: talk in the terminal, and see what other clients and agents do meanwhile."""

import argparse
import asyncio
import secrets
import sys
from contextlib import aclosing, suppress
from functools import partial

from sayso.cli import history
from sayso.cli.chat_input import piped_lines, typed_lines
from sayso.cli.connection import add_connection, client_from
from sayso.cli.display import show_news, show_reply, show_tray
from sayso.cli.plain_text import one_line
from sayso.client import Client, Locked, OtherRecord, Rejected, Reply, SaysoError, Unreachable
from sayso.client.assisting import items_in
from sayso.client.feed import Feed
from sayso.client.models import Card
from sayso.schemas import limits

LEAVING = ("exit", "quit", "/exit", "/quit")
FEED_WAIT_SECONDS = 3
LOCKED_OUT = "the data folder was locked. Start `sayso chat` again, and give the passphrase."
OTHER_RECORD = (
    "the record was restored or erased, so the numbers above may mean other notes now. "
    "Start `sayso chat` again."
)


def configure(parser: argparse.ArgumentParser) -> None:
    add_connection(parser)


def run(args: argparse.Namespace) -> int:
    return asyncio.run(_chat(args))


async def _chat(args: argparse.Namespace) -> int:
    client_id = f"sayso-chat-{secrets.token_hex(8)}"
    history_file = history.history_file(args)
    forget = partial(history.forget, history_file)
    async with client_from(args, client_id) as client, client.follow(on_erased=forget) as feed:
        screen = Screen(client, feed)
        typed = sys.stdin.isatty()
        if typed:
            await _greet(client)
            with suppress(Rejected):  # An agent may not ask.
                erasures = (await client.request("GET", "/v1/overview"))["erasures"]
                history.forget_if_erased(history_file, erasures)
            lines = typed_lines(history_file)
        else:
            lines = piped_lines()
        watching = asyncio.create_task(screen.watch())
        try:
            async with aclosing(lines):
                async for line in lines:
                    if line.strip().lower() in LEAVING:
                        break
                    if line.strip() and not await screen.take_turn(line.strip()) and not typed:
                        # A script's next line, "commit 1" say, counted on this one.
                        return 1
        finally:
            watching.cancel()
            await asyncio.wait([watching])
    return 0


async def _greet(client: Client) -> None:
    """Shows the tray, since `seen_seq` will say that all that came before has been seen."""
    print(f'Sayso, engagement "{client.engagement}". Say "help" for ideas; Ctrl-D leaves.')
    held: list[Card] = []
    more = False
    async for card in items_in(client, state="held"):
        if more := len(held) == limits.TRAY_SHOWN:
            break
        held.append(card)
    if held:
        show_tray(held)
    if more:
        print(f"These are the first {len(held)}. “Show held”, then “more”, goes through them all.")


class Screen:
    """Shows replies in order, and knows the last one up to which the person has seen them all."""

    def __init__(self, client: Client, feed: Feed) -> None:
        self._client = client
        self._feed = feed
        self._own_turns: set[str] = set()
        self._shown_early: set[str] = set()
        self._awaited: str | None = None
        self._shown = asyncio.Event()
        self._locked_out = False
        self._seen_seq, self._seen_mark = feed.seq, feed.mark

    async def take_turn(self, text: str) -> bool:
        """Whether the turn got a reply that is no failure."""
        if self._locked_out:
            raise SaysoError(f"{LOCKED_OUT} That line did nothing.")
        self._awaited = turn_id = secrets.token_hex(16)
        self._own_turns.add(turn_id)
        self._shown.clear()
        try:
            reply = await self._client.say(
                text, turn_id=turn_id, seen_seq=self._seen_seq, mark=self._seen_mark
            )
        except OtherRecord:
            raise SaysoError(f"{OTHER_RECORD} That line did nothing.") from None
        except SaysoError as error:
            # If the turn applies after all, the feed will bring its reply.
            _warn(error)
            return False
        # The feed shows it, after whatever came before it. With the feed down, it is shown here.
        with suppress(TimeoutError):
            await asyncio.wait_for(self._shown.wait(), FEED_WAIT_SECONDS)
        if not self._shown.is_set():
            self._shown_early.add(turn_id)
            show_reply(reply)
        return reply.outcome != "failed"

    async def watch(self) -> None:
        warned = False
        while True:
            try:
                self._show(await anext(self._feed))
                warned = False
            except Unreachable as error:
                # The feed tries again when it is next read.
                if not warned:
                    _warn(error)
                warned = True
            except OtherRecord:
                return _warn(SaysoError(OTHER_RECORD))
            except Locked:
                self._locked_out = True
                return _warn(SaysoError(LOCKED_OUT))
            except SaysoError as error:
                return _warn(error)

    def _show(self, reply: Reply) -> None:
        if reply.turn_id not in self._own_turns:
            show_news(reply)
        elif reply.turn_id not in self._shown_early:
            show_reply(reply)
        self._seen_seq, self._seen_mark = reply.seq, reply.mark
        if reply.turn_id == self._awaited:
            self._shown.set()


def _warn(error: SaysoError) -> None:
    print(f"sayso: {one_line(str(error))}", file=sys.stderr)
