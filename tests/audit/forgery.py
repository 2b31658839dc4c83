"""What a careful forger does after changing rows: makes every digest, hash and seal fit again."""

from sayso.store import chain, whole_turns


async def rehash(db):
    for own, operator, name in await db.fetch("SELECT id, operator, name FROM engagements"):
        head = b""
        keys = "SELECT engagement_id, seq FROM turns WHERE engagement_id = $1 ORDER BY seq"
        for whole in await whole_turns.fetch(db, [tuple(key) for key in await db.fetch(keys, own)]):
            whole = whole if whole.redaction else await _redigest(db, whole)
            head = await _relink(db, head, operator, name, whole)
        await db.execute("UPDATE engagements SET head = $2 WHERE id = $1", own, head)


async def _redigest(db, whole):
    turn, salt = whole.turn, whole.turn.salt

    async def put(table, key, row, digest):
        where = " AND ".join(f"{column} = {getattr(row, column)}" for column in key.split())
        if digest != row.digest:
            await db.execute(f"UPDATE {table} SET digest = $1 WHERE {where}", digest)

    await put("turns", "engagement_id seq", turn, chain.turn_digest(salt, turn.text, turn.source))
    for s in whole.steps:
        digest = chain.step_digest(salt, s.intent, s.result, s.focus, s.words)
        await put("steps", "engagement_id seq step", s, digest)
    for v in whole.versions:
        digest = chain.version_digest(salt, v)
        await put("versions", "engagement_id number version", v, digest)
    [again] = await whole_turns.fetch(db, [turn[:2]])
    return again


async def _relink(db, head, operator, name, whole):
    here, key = "engagement_id = $1 AND seq = $2", whole.turn[:2]
    for step in whole.steps:
        rows = ([r for r in rows if r.step == step.step] for rows in (whole.versions, whole.briefs))
        head = chain.link(head, operator, name, whole.turn, step, *rows)
        if head != step.hash:
            statement = f"UPDATE steps SET hash = $3 WHERE {here} AND step = $4"
            await db.execute(statement, *key, head, step.step)
    if whole.reply and (seal := chain.seal(head, whole.reply.body)) != whole.reply.seal:
        await db.execute(f"UPDATE replies SET seal = $3 WHERE {here}", *key, seal)
    return head


def restate(old, new):
    return f"UPDATE steps SET result = replace(result::text, '{old}', '{new}')::json WHERE HERE"


def reword(old, new):
    return f"UPDATE replies SET body = replace(body::text, '{old}', '{new}')::json WHERE HERE"


def swap(table):
    """Exchanges the turn's rows with those of the next turn."""
    own = "cause_id = {id}" if table == "versions" else "engagement_id = {id}"
    return (
        f"UPDATE {table} SET seq = -seq WHERE {own} AND seq IN ({{seq}}, {{seq}} + 1);"
        f"UPDATE {table} SET seq = 2 * {{seq}} + 1 + seq WHERE seq < 0"
    )
