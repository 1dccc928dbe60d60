"""What a search returns."""

import base64
import html
from dataclasses import dataclass

from cbir.indexing.collection import Collection
from cbir.indexing.ranking import Ranking

_NOTEBOOK_HITS = 100


@dataclass(frozen=True)
class Hit:
    """One result. ``path`` is relative to the dataset and ``rank`` counts from 1."""

    rank: int
    path: str
    distance: float
    percentile: float
    label: str | None


class Results(list[Hit]):
    """Hits, closest first. A notebook shows them as thumbnails."""

    def __init__(self, collection: Collection, ranking: Ranking, top: int) -> None:
        self.collection = collection
        super().__init__(
            Hit(
                rank,
                collection.paths[image],
                float(ranking.distances[image]),
                ranking.percentile_at(rank),
                collection.labels[image],
            )
            for rank, image in enumerate(ranking.top(top).tolist(), 1)
        )

    def _repr_html_(self) -> str:
        figures = "".join(map(self._figure, self[:_NOTEBOOK_HITS]))
        more = f"<p>and {len(self) - _NOTEBOOK_HITS:,} more</p>" * (len(self) > _NOTEBOOK_HITS)
        return f'<div style="display:flex;flex-wrap:wrap;gap:8px">{figures}</div>{more}'

    def _figure(self, hit: Hit) -> str:
        jpeg = self.collection.thumbnail(self.collection.numbers[hit.path])
        path = html.escape(hit.path)
        return (
            '<figure style="margin:0;width:132px;font:12px sans-serif;overflow-wrap:anywhere">'
            f'<img src="data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}" alt="{path}" '
            'style="width:132px;height:99px;object-fit:contain">'
            f"<figcaption><b>{hit.rank}</b> · {hit.distance:.4g}<br>{path}</figcaption></figure>"
        )
