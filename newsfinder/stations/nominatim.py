"""OpenStreetMap's geocoder, within its usage policy: an honest name, one request at a time, a second apart."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode, urlsplit

from newsfinder import paths, trust
from newsfinder.errors import NewsfinderError
from newsfinder.geo.coordinates import parse_point
from newsfinder.geo.distance import miles_between
from newsfinder.geo.names import state_code
from newsfinder.geo.places import SAME_PLACE_MILES, Place
from newsfinder.settings import USER_AGENT
from newsfinder.urls import clean_url

PUBLIC_SERVER = "https://nominatim.openstreetmap.org"
CREDIT = (
    "Place data © OpenStreetMap contributors (https://www.openstreetmap.org/copyright), found with Nominatim. "
    "Its usage policy: https://operations.osmfoundation.org/policies/nominatim/"
)
GAP_SECONDS = 1.0
REFUSAL_SECONDS = 600  # how long a server that refuses, and names no time, is left alone
TIMEOUT_SECONDS = 10
_CLOSE_IMPORTANCE = 0.05  # on Nominatim's scale of 0 to 1
_OSM_ID = re.compile(r"osm:([NWR]\d{1,15})", re.IGNORECASE)


class GeocoderError(NewsfinderError):
    pass


def search(text: str) -> list[Place]:
    """The best match, and any other that is as likely and lies elsewhere."""
    from geopy import exc
    from geopy.adapters import URLLibAdapter
    from geopy.geocoders import Nominatim

    server = urlsplit(clean_url(os.environ.get("NEWSFINDER_NOMINATIM_URL") or PUBLIC_SERVER) or "")
    if not server.netloc:
        raise GeocoderError("NEWSFINDER_NOMINATIM_URL is not an address such as http://localhost:8080")
    geocoder = Nominatim(
        user_agent=USER_AGENT,
        scheme=server.scheme,
        domain=server.netloc + server.path.rstrip("/"),
        timeout=TIMEOUT_SECONDS,
        adapter_factory=URLLibAdapter,
        ssl_context=trust.context(),
    )
    with _turn(server.netloc) as pause:
        try:
            if osm_id := _OSM_ID.fullmatch(text):  # geopy has no call for /lookup
                query = urlencode({"osm_ids": osm_id[1].upper(), "format": "json", "addressdetails": 1})
                url = f"{geocoder.api.removesuffix('search')}lookup?{query}"
                return _likeliest(geocoder.adapter.get_json(url, timeout=TIMEOUT_SECONDS, headers=geocoder.headers))
            found = geocoder.geocode(text, exactly_one=False, limit=5, addressdetails=True, language="en")
            return _likeliest([location.raw for location in found or []])
        except (exc.GeocoderRateLimited, exc.GeocoderInsufficientPrivileges) as error:
            pause.append(getattr(error, "retry_after", None) or REFUSAL_SECONDS)
            raise GeocoderError(f"{server.netloc} refuses more requests for now") from error
        except (exc.GeopyError, OSError) as error:
            raise GeocoderError(f"{server.netloc} could not be asked ({str(error)[:100]})") from error
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise GeocoderError(f"{server.netloc} does not answer as a Nominatim server does") from error


@contextmanager
def _turn(server: str) -> Iterator[list[float]]:
    """Holds the one turn that all threads and processes share. The longest pause in the list follows it."""
    from filelock import FileLock, Timeout

    # The file's modification time is when the next request may go out.
    stamp = paths.home() / f"{server.replace(':', '_')}.turn"
    pause = [GAP_SECONDS]
    try:
        with FileLock(stamp.with_suffix(".lock"), timeout=3 * TIMEOUT_SECONDS):
            wait = stamp.stat().st_mtime - time.time() if stamp.exists() else 0
            if wait > TIMEOUT_SECONDS:
                raise GeocoderError(f"the geocoder has asked to be left alone for {wait / 60:.0f} more minutes")
            time.sleep(max(wait, 0))
            try:
                yield pause
            finally:
                stamp.touch()
                os.utime(stamp, (time.time(), time.time() + min(max(pause), 24 * 3600)))
    except Timeout:
        raise GeocoderError("too many questions are waiting for the geocoder") from None
    except OSError as error:
        raise GeocoderError(f"{stamp} cannot be written ({error.strerror})") from error


def _likeliest(results: list[dict[str, Any]]) -> list[Place]:
    places: list[Place] = []
    for result in results:
        address = result.get("address", {})
        city = next((address[key] for key in ("city", "town", "village", "hamlet") if key in address), None)
        state = address.get("state") or address.get("country")
        if state and address.get("country_code") == "us":
            state = state_code(state) or state
        lat, lon = parse_point(result["lat"], result["lon"])
        lead = float(results[0].get("importance") or 0) - float(result.get("importance") or 0)
        elsewhere = all(miles_between(lat, lon, p.latitude, p.longitude) > SAME_PLACE_MILES for p in places)
        if lead < _CLOSE_IMPORTANCE and elsewhere:
            places.append(Place(str(result["display_name"]), lat, lon, city, state))
    return places
