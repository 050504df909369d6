"""From what the user typed to a point."""

import logging
from collections.abc import Callable

from newsfinder import clock, limits
from newsfinder.errors import CREDITS, InputError
from newsfinder.geo.coordinates import parse_point, split_pair
from newsfinder.geo.names import words
from newsfinder.geo.places import AmbiguousPlace, Place, look_up, similar
from newsfinder.store import Store, geocodes


def find_centre(
    store: Store,
    place: str | None,
    lat: str | float | None = None,
    lon: str | float | None = None,
    *,
    may_ask: Callable[[], bool] = lambda: True,
) -> Place:
    """`place` is a town, a ZIP code, an address, "47.61, -122.33" or an OpenStreetMap id such as "osm:R237385".

    `may_ask` is called just before a request would go to the geocoder, and can forbid it.
    """
    text = " ".join(str(place or "").encode(errors="replace").decode().split())
    lat, lon = (None if value is None or not str(value).strip() else value for value in (lat, lon))
    if text and (lat is not None or lon is not None):
        raise InputError("give a place, or lat and lon, but not both")
    if len(text) > limits.QUERY_CHARS:
        raise InputError(f"the place is longer than {limits.QUERY_CHARS} characters")
    if pair := split_pair(text):
        lat, lon = pair
    elif words(text):
        return look_up(text) or _geocode(store, text, may_ask)
    if lat is None and lon is None:
        raise InputError('give a place, such as "Missoula, MT" or a ZIP code, or else lat and lon')
    if lat is None or lon is None:
        raise InputError(f"{'lat' if lat is None else 'lon'} is missing: give both lat and lon")
    latitude, longitude = parse_point(lat, lon)
    return Place(f"{round(latitude, 5)}, {round(longitude, 5)}", latitude, longitude)


def _geocode(store: Store, text: str, may_ask: Callable[[], bool]) -> Place:
    from newsfinder.stations import nominatim

    query, cause = text.casefold(), ""
    found = geocodes.load(store, query, clock.now())
    if found is None and may_ask():
        try:
            found = nominatim.search(text)
            if store.writable:
                geocodes.save(store, query, found, clock.now())
        except nominatim.GeocoderError as error:
            cause = f" offline, and {error}"
    if found:
        logging.getLogger(CREDITS).info(nominatim.CREDIT)
    if found and len(found) > 1:
        raise AmbiguousPlace(text, found)
    if found:
        return found[0]
    guesses = " or ".join(similar(text))
    advice = f"Did you mean {guesses}?" if guesses else "Try a town with its state, a ZIP code, or lat and lon"
    raise InputError(f"the place {text[:100]!r} was not found{cause}. {advice}")
