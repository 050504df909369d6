import argparse
from ipaddress import ip_address
from pathlib import Path

from newsfinder.commands.shared.base import BaseCommand, say
from newsfinder.commands.shared.home import new_home_notice
from newsfinder.errors import InputError


def _tiles(text: str) -> str | None:
    if text.lower() in ("none", "off", ""):
        return None
    if not text.startswith(("http://", "https://")) or not all(part in text for part in ("{z}", "{x}", "{y}")):
        raise InputError(
            f"--tiles {text!r} is neither none nor an address such as https://example.org/{{z}}/{{x}}/{{y}}.png"
        )
    return text.replace("{s}", "a").replace("{r}", "")  # Leaflet's subdomain and retina parts, as providers print them


def _proxy(text: str) -> str:
    try:
        return str(ip_address(text))
    except ValueError:
        raise InputError(f"--behind-proxy {text!r} is not an IP address, such as 127.0.0.1") from None


class Command(BaseCommand):
    """Run the web app: read a place's news, subscribe to it, and curate it.

      newsfinder serve
      newsfinder serve --title "Missoula Log" --place "Missoula, MT" --radius 25

    It reads the store while crawls and the daemon write it. `newsfinder editor add NAME` makes an editor's account.
    """

    def configure(self, parser: argparse.ArgumentParser) -> None:
        server = parser.add_argument_group("the server")
        server.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
        server.add_argument("--port", type=int, default=8000, help="0 takes a free one (default: %(default)s)")
        server.add_argument(
            "--behind-proxy",
            nargs="?",
            const="127.0.0.1",
            metavar="ADDRESS",
            help="the site is public, through a reverse proxy that connects from this IP address (default: 127.0.0.1)",
        )
        site = parser.add_argument_group("the site")
        site.add_argument("--title", default="Local news", help="its name (default: %(default)s)")
        site.add_argument(
            "--place", help="its centre: a town, county, state, ZIP code or address (default: every stored story)"
        )
        site.add_argument("--lat", metavar="DEGREES", help="the centre's latitude, instead of a place")
        site.add_argument("--lon", metavar="DEGREES", help="the centre's longitude; west is negative")
        site.add_argument(
            "--radius",
            metavar="MILES",
            help="list the stations this near; 50km works too (default: 30, or a whole county or state)",
        )
        site.add_argument("--stations", type=Path, metavar="FILE", help="a CSV to use instead of the directory")
        site.add_argument(
            "--tiles", metavar="URL", help="map tiles, with {z}, {x} and {y}; or none (default: OpenStreetMap's)"
        )
        site.add_argument("--tile-credit", metavar="TEXT", help="the credit under the map (default: OpenStreetMap's)")

    def execute(self, opts: argparse.Namespace) -> None:
        from zoneinfo import ZoneInfo

        from newsfinder.geo.distance import parse_radius
        from newsfinder.geo.timezones import zone_at
        from newsfinder.options import DEFAULT_RADIUS
        from newsfinder.stations.centre import find_centre
        from newsfinder.stations.choice import choose_stations
        from newsfinder.store import Store, editors
        from newsfinder.web.region import Region
        from newsfinder.web.security import is_loopback
        from newsfinder.web.server import serve
        from newsfinder.web.site import OPENSTREETMAP_TILES, Site

        if not 0 <= opts.port <= 65535:
            raise InputError(f"--port {opts.port} is not between 0 and 65535")
        region, stations = None, opts.stations and opts.stations.expanduser().resolve()
        notice = new_home_notice()
        with Store() as store:
            if opts.place or opts.lat or opts.lon or opts.radius:
                centre = find_centre(store, opts.place, opts.lat, opts.lon)
                region = Region.around(centre, parse_radius(opts.radius) if opts.radius else None, DEFAULT_RADIUS)
            if stations:
                choose_stations(store, None, None, file=stations, report=say)  # a bad file is reported now
            has_editors = bool(editors.every(store))
        site = Site(
            title=opts.title,
            region=region,
            zone=ZoneInfo(zone_at(region.centre.latitude, region.centre.longitude)) if region else None,
            stations=stations,
            tiles=OPENSTREETMAP_TILES if opts.tiles is None else _tiles(opts.tiles),
            tile_credit=opts.tile_credit,
            public=bool(opts.behind_proxy) or not is_loopback(opts.host),
        )

        def started(address: str) -> None:
            say(f"Serving {f'the news {region}' if region else 'every stored story'} at {address} (Ctrl-C stops it)")
            if notice:
                say(notice)
            if site.public:
                say("The site is public, so only editors can start a crawl.")
            if not has_editors:
                say("There are no editors yet: `newsfinder editor add NAME` adds one.")

        serve(site, opts.host, opts.port, opts.behind_proxy and _proxy(opts.behind_proxy), started)
