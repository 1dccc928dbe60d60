"""The rules that turn figures into verdicts, and the words that report them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from cbir.arrays import Array
from cbir.evaluation.comparison import Difference, differences
from cbir.evaluation.significance import p_words

LEADS = "Holds if it is ahead of each, and each paired test passes at 5%."
UNBEATEN = "Holds unless another setting is ahead in a paired test at 5%."
TOLERANCE = 0.05
WITHIN_TOLERANCE = f"if ours is no more than {100 * TOLERANCE:.0f} points lower"


@dataclass(frozen=True)
class Contest:
    """One contender against its rivals, query by query; higher is better."""

    name: str
    mean: float
    rivals: Mapping[str, Difference]

    @classmethod
    def of(cls, name: str, values: Mapping[str, Array], seed: int) -> "Contest":
        """``values`` holds the contender, under ``name``, and its rivals."""
        rivals = {rival: found for rival, found in values.items() if rival != name}
        tests = differences(list(rivals.values()), values[name], seed)
        return cls(name, float(values[name].mean()), dict(zip(rivals, tests, strict=True)))

    @property
    def leads(self) -> bool:
        """By the rule ``LEADS``."""
        return all(test.mean < 0 and test.significant for test in self.rivals.values())

    @property
    def unbeaten(self) -> bool:
        """By the rule ``UNBEATEN``."""
        return not any(test.mean > 0 and test.significant for test in self.rivals.values())

    def words(self, measure: str, style: str = ".3f", placed: bool = True) -> str:
        """The contender beside its strongest rival and, among several, its place."""
        rival, test = max(self.rivals.items(), key=lambda item: item[1].mean)
        text = (
            f"{measure} is {self.mean:{style}} for {self.name} and {self.mean + test.mean:{style}} "
            f"for {rival} ({p_words(test.p)})"
        )
        place = 1 + sum(test.mean > 0 for test in self.rivals.values())
        several = placed and len(self.rivals) > 1
        return f"{text}: place {place} of {len(self.rivals) + 1}." if several else f"{text}."


def listing(names: Iterable[str], most: int = 5) -> str:
    """ "a, b and c"."""
    items = list(names)
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
