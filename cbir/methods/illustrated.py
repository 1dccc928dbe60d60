"""Methods that explain a match with the two pictures as they see them."""

from dataclasses import replace

from cbir.arrays import Pixels
from cbir.methods.base import Method
from cbir.methods.gallery import Statistics
from cbir.methods.panels import Explanation, Picture, Term


class Illustrated(Method):
    """Its explanation starts with an ``impression`` of the query and one of the match."""

    def impression(self, pixels: Pixels) -> Picture:
        """What is left of a picture once the method has dropped what it ignores."""
        raise NotImplementedError

    def term_of(self, component: str) -> str:
        """The term that a component joins, where single components would say little."""
        return component

    def explain(
        self, query: Pixels, match: Pixels, statistics: Statistics | None = None
    ) -> Explanation:
        explanation = super().explain(query, match, statistics)
        seen = {"Query": self.impression(query), "Match": self.impression(match)}
        pictures = [
            replace(picture, title=f"{role}: {picture.title.lower()}", span=6)
            for role, picture in seen.items()
        ]
        terms: dict[str, Term] = {}
        for term in explanation.terms:
            label = self.term_of(term.label)
            so_far = terms[label].value if label in terms else 0
            terms[label] = Term(label, so_far + term.value, term.color)
        panels = [*pictures, *explanation.panels]
        return replace(explanation, terms=list(terms.values()), panels=panels)
