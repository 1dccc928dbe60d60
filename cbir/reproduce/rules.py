"""The rules that turn figures into verdicts, and the words that report them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from cbir.arrays import Array
from cbir.evaluation.comparison import Difference, differences
from cbir.evaluation.significance import p_text

LEADS = "Holds if it is ahead of each, and each paired test passes at 5%."
UNBEATEN = "Holds unless another setting is ahead in a paired test at 5%."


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

    def words(self, measure: str, style: str = ".3f") -> str:
        """The contender beside its strongest rival."""
        rival, test = max(self.rivals.items(), key=lambda item: item[1].mean)
        p = p_text(test.p)
        text = (
            f"{measure}: {self.name} {self.mean:{style}}, {rival} {self.mean + test.mean:{style}} "
            f"(p {p.replace('<', '< ') if p.startswith('<') else f'= {p}'})."
        )
        if len(self.rivals) > 1:
            place = 1 + sum(test.mean > 0 for test in self.rivals.values())
            text += f" Place {place} of {len(self.rivals) + 1}."
        return text


def listing(names: Iterable[str], most: int = 5) -> str:
    """ "a, b and c"."""
    items = list(names)
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
