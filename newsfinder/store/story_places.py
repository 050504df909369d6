"""The places that each story names, its scope, and the index of what it is about. Callers hold the transaction."""

import json
from collections.abc import Sequence

from newsfinder.geo.about import PlaceItem, about_keys, geotagged
from newsfinder.store import locations
from newsfinder.store.database import Store

# Expressions over `stories s`. PLACES is a JSON list, which is empty for a story that has not been located yet.
SCOPE = "(SELECT scope FROM story_places WHERE seq = s.seq)"
PLACES = """(
    SELECT json_group_array(json_set(p.fields, '$.focus', json(iif(j.value > 0, 'true', 'false'))))
    FROM story_places l CROSS JOIN json_each(l.places) j CROSS JOIN named_places p
    WHERE l.seq = s.seq AND p.id = abs(j.value)
)"""


def _number(store: Store, place: PlaceItem) -> int:
    fields = json.dumps({name: value for name, value in place.items() if name != "focus"}, separators=(",", ":"))
    row = store.row("SELECT id FROM named_places WHERE fields = ?", [fields])
    number = row[0] if row else store.execute("INSERT INTO named_places (fields) VALUES (?)", [fields]).lastrowid or 0
    return int(number if place["focus"] else -number)


def save(store: Store, seq: int, places: Sequence[PlaceItem], scope: str | None, reasons: Sequence[str] = ()) -> None:
    """Replaces what was stored, and with it the effect of a geotag: see `apply_geotag`."""
    numbers = json.dumps([_number(store, place) for place in places], separators=(",", ":"))
    store.execute("REPLACE INTO story_places VALUES (?, ?, ?, ?, NULL)", [seq, scope, numbers, "\n".join(reasons)])
    store.execute("DELETE FROM index_areas WHERE seq = ?", [seq])
    store.execute(
        "INSERT INTO index_areas SELECT value, listed, seq FROM stories, json_each(?) WHERE seq = ?",
        [json.dumps(list(about_keys(places))), seq],
    )


def apply_geotag(store: Store, seq: int) -> None:
    """Puts the town of an editor's geotag in focus or, once the geotag is withdrawn, the story's own places again."""
    sql = f"SELECT hand_spot, own, {PLACES}, {SCOPE} FROM stories s LEFT JOIN story_places USING (seq) WHERE seq = ?"
    spot, own, stored, scope = store.execute(sql, [seq]).fetchone()
    places, scope = json.loads(own) if own else (json.loads(stored), scope)
    if geotag := locations.place(store, spot):
        save(store, seq, *geotagged(places, scope, geotag), reasons(store, seq))
        store.execute("UPDATE story_places SET own = ? WHERE seq = ?", [json.dumps([places, scope]), seq])
    elif own:
        save(store, seq, places, scope, reasons(store, seq))


def is_located(store: Store, seq: int) -> bool:
    return store.row("SELECT 1 FROM story_places WHERE seq = ?", [seq]) is not None


def reasons(store: Store, seq: int) -> list[str]:
    """Why its own words give those places and that scope, in sentences."""
    row = store.row("SELECT reasons FROM story_places WHERE seq = ?", [seq])
    return row[0].splitlines() if row else []
