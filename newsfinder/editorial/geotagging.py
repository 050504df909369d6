"""Where a story happened."""

from collections.abc import Iterable, Sequence

from newsfinder.editorial.records import PlaceVote, Publisher, Tagging
from newsfinder.editorial.tagging import Taxonomy
from newsfinder.geo.places import Place
from newsfinder.items import Article

BY_COORDINATES = "its feed gives the coordinates"


class Towns:
    def __init__(self, towns: Iterable[Place]) -> None:
        pass


def own_vote(article: Article, towns: Towns) -> PlaceVote | None:
    if article.latitude is not None and article.longitude is not None:
        return PlaceVote(Place(article.place or "", article.latitude, article.longitude), BY_COORDINATES)
    return None


def votes(
    editors: PlaceVote | None,
    own: PlaceVote | None,
    taggings: Sequence[Tagging],
    taxonomy: Taxonomy,
    publisher: Publisher | None,
) -> list[PlaceVote]:
    """The first one wins. Only the story's own tags vote, the deepest first, and not their ancestors."""
    found = [vote for vote in (editors, own) if vote]
    for slug in sorted({tagging.tag for tagging in taggings}, key=lambda slug: (-len(taxonomy.ancestors(slug)), slug)):
        if place := taxonomy.tags[slug].place:
            found.append(PlaceVote(place, f"the location of its tag {slug}"))
    if publisher and publisher.place:
        found.append(PlaceVote(publisher.place, f"the location of its publisher, {publisher.name}"))
    return found
