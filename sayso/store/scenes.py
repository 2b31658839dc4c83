"""Loads what the classifier may know of a conversation."""

import json

from asyncpg import Record

from sayso.language.reading import Scene
from sayso.schemas.limits import TRAY_SHOWN
from sayso.store.database import Connection, Pool
from sayso.store.items import card_from
from sayso.store.sql import sql


def scene_of(row: Record) -> Scene:
    """From a row of `scenes.sql`."""
    prompt = json.loads(row["prompt"]) if row["prompt"] else {}
    return Scene(
        question=prompt.get("kind"),
        options=prompt.get("options", ()),
        subject=row["subject"],
        subject_is_secret=bool(row["secret"]),
        proposed=prompt.get("after"),
        last_number=row["last_number"],
    )


async def with_tray(database: Pool | Connection, engagement_id: int, scene: Scene) -> Scene:
    held = await database.fetch(sql("tray"), engagement_id, TRAY_SHOWN)
    saved = await database.fetchval(sql("anything_saved"), engagement_id)
    return scene.model_copy(update={"tray": tuple(map(card_from, held)), "anything_saved": saved})
