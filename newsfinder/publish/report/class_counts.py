"""Counting the classes of any list of a report's stories in one pass, where intersecting sets takes one for each."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Mapping


class ClassCounts:
    def __init__(self, classes: Mapping[str, Iterable[int]], last: int) -> None:
        """`classes` has the numbers of each class's stories, none of which is above `last`."""
        self._bit = {name: 1 << at for at, name in enumerate(classes)}
        self._bits = bits = array("I", [0]) * (last + 1)
        for name, numbers in classes.items():
            bit = self._bit[name]
            for seq in numbers:
                bits[seq] |= bit

    def of(self, numbers: Iterable[int]) -> Callable[..., int]:
        """Gives a function that says how many of those stories are in all of the classes that it is given."""
        patterns = Counter(map(self._bits.__getitem__, numbers))

        def count(*names: str) -> int:
            wanted = sum(self._bit[name] for name in names)
            return sum(size for pattern, size in patterns.items() if pattern & wanted == wanted)

        return count
