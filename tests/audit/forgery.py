"""What a careful forger does after changing rows: makes every digest, hash and seal fit again."""

from sayso.store import chain
from sayso.store.rows import BriefRow, StepRow, TurnRow, VersionRow


async def rehash(db):
    for own, operator, name in await db.fetch("SELECT id, operator, name FROM engagements"):
        head = b""
        turns = await db.fetch("SELECT * FROM turns WHERE engagement_id = $1 ORDER BY seq", own)
        for turn in map(TurnRow._make, turns):
            head = await _rehash_turn(db, head, operator, name, turn)
        await db.execute("UPDATE engagements SET head = $2 WHERE id = $1", own, head)


async def _rehash_turn(db, head, operator, name, turn):
    key = turn.engagement_id, turn.seq
    here, caused = "engagement_id = $1 AND seq = $2", "cause_id = $1 AND seq = $2"

    async def redigest(row_type, table, where, text):
        digest = f"sha256($3 || convert_to({text}, 'UTF8'))"
        statement = f"UPDATE {table} SET digest = {digest} WHERE {where} RETURNING *"
        return [row_type._make(row) for row in await db.fetch(statement, *key, turn.salt)]

    [turn] = await redigest(TurnRow, "turns", here, "text")
    versions = await redigest(VersionRow, "versions", caused, "content")
    briefs = await redigest(BriefRow, "briefs", here, "content")
    steps = await db.fetch(f"SELECT * FROM steps WHERE {here} ORDER BY step", *key)
    for step in map(StepRow._make, steps):
        digest = chain.digest(turn.salt, step.intent, step.result)
        written = ([row for row in rows if row.step == step.step] for rows in (versions, briefs))
        head = chain.link(head, operator, name, turn, step._replace(digest=digest), *written)
        statement = f"UPDATE steps SET digest = $3, hash = $4 WHERE {here} AND step = $5"
        await db.execute(statement, *key, digest, head, step.step)
    seal = "sha256($3 || convert_to(body::text, 'UTF8'))"
    await db.execute(f"UPDATE replies SET seal = {seal} WHERE {here}", *key, head)
    return head


def reword(old, new):
    return f"UPDATE replies SET body = replace(body::text, '{old}', '{new}')::json WHERE HERE"


def swap(table):
    """Exchanges the turn's rows with those of the next turn."""
    own = "cause_id = {id}" if table == "versions" else "engagement_id = {id}"
    return (
        f"UPDATE {table} SET seq = -seq WHERE {own} AND seq IN ({{seq}}, {{seq}} + 1);"
        f"UPDATE {table} SET seq = 2 * {{seq}} + 1 + seq WHERE seq < 0"
    )
