"""Write the county outlines for the report's map, from the Census Bureau's cartographic boundaries of 2016.

    pip install plotly-geo pyshp "shapely>=2.1"

newsfinder itself uses none of them. A state's counties are simplified together, so that neighbours keep one border.
"""

import gzip
from collections import defaultdict
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from statistics import median

import shapefile
import shapely

from newsfinder.geo import outlines

DETAIL = 60  # a bend is kept if it is about this part of the width of the state's usual county
SMALLEST_ISLAND = 0.004  # of its county's area


def shapes_by_state():
    file = Path(find_spec("_plotly_geo").origin).parent / "package_data/cb_2016_us_county_500k.shp"
    states = defaultdict(dict)
    for row in shapefile.Reader(file, encoding="latin1").iterShapeRecords():
        shape = shapely.geometry.shape(row.shape)
        # The Aleutians beyond the date line are left out, as they are in the gazetteer.
        states[row.record["STATEFP"]][row.record["GEOID"]] = (
            shapely.clip_by_rect(shape, -180, 0, 0, 90) if row.record["GEOID"] == "02016" else shape
        )
    return states


def steps(ring):
    points = [(round(x * outlines.UNITS), round(y * outlines.UNITS)) for x, y in ring.coords[:-1]]
    return " ".join(f"{x - x0} {y - y0}" for (x0, y0), (x, y) in pairwise([(0, 0), *points]))


def lines():
    for shapes in shapes_by_state().values():
        tolerance = median(shape.area for shape in shapes.values()) ** 0.5 / DETAIL
        for code, shape in zip(shapes, shapely.coverage_simplify(list(shapes.values()), tolerance), strict=True):
            parts = [part for part in shapely.get_parts(shape) if part.area >= SMALLEST_ISLAND * shape.area]
            yield "\t".join([code, *(steps(ring) for ring in shapely.get_rings(parts))]) + "\n"


if __name__ == "__main__":
    outlines.TABLE.write_bytes(gzip.compress("".join(sorted(lines())).encode(), mtime=0))
