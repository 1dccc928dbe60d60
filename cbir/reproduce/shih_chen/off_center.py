"""Figure 6: is an object still found when it is small, and away from the centre?"""

import contextlib
from dataclasses import replace

import numpy as np
from PIL import Image

from cbir.alterations import alter
from cbir.arrays import Array, Pixels
from cbir.evaluation.judgements import sample
from cbir.indexing.workers import Workers
from cbir.methods.base import Ranker
from cbir.methods.gallery import Gallery
from cbir.methods.guards import checked_feature
from cbir.reproduce.curves import method_lines
from cbir.reproduce.document import Claim, Column, Pictures, Section, Table, Verdict
from cbir.reproduce.rules import LEADS, Contest
from cbir.reproduce.shih_chen.methods import COLOR, FUZZY_REGIONS, NAMES, PRIMITIVES
from cbir.reproduce.specimen import Specimen

_PICTURES = 200
_OBJECT_SIDE = 0.7
# caption: (the object's side as a share of the scene's, whether it is in a corner)
PLACES = {
    "In the centre": (_OBJECT_SIDE, False),
    "In a corner": (_OBJECT_SIDE, True),
    "Smaller, in a corner": (0.5, True),
    "Absent": (0.0, False),
}
_METHODS = (*COLOR, FUZZY_REGIONS)


def scenes(subject: Pixels, background: Pixels, corner: int) -> list[Pixels]:
    """The middle of ``subject`` laid on ``background`` at each of ``PLACES``."""
    height, width, _ = subject.shape
    middle = Image.fromarray(alter(subject, [("crop", round(100 * _OBJECT_SIDE))]))
    made = []
    for side, in_corner in PLACES.values():
        scene = Image.fromarray(background).resize((width, height))
        across, down = divmod(corner, 2) if in_corner else (0.5, 0.5)
        if side:
            piece = middle.resize((max(1, round(side * width)), max(1, round(side * height))))
            left, top = across * (width - piece.width), down * (height - piece.height)
            scene.paste(piece, (round(left), round(top)))
        made.append(np.array(scene))
    return made


def off_center(specimen: Specimen) -> Section:
    """The paper shows one elephant; here the object is moved in many pictures."""
    collection, classes = specimen.collection, specimen.judgements.classes
    collection.load(_METHODS, specimen.progress)
    random = np.random.default_rng(specimen.seed)
    trials = [
        (query, int(random.choice(np.flatnonzero(classes != classes[query]))), number % 4)
        for number, query in enumerate(
            sample(specimen.judgements.queries, _PICTURES, specimen.seed).tolist()
        )
    ]

    def ranks_for(trial: tuple[int, int, int]) -> list[Array]:
        image, background, corner = trial
        made = scenes(collection.pixels(image), collection.pixels(background), corner)
        query, ranks = collection.query(image), []
        for ranker in _METHODS:
            method = ranker.parts[0]
            gallery = Gallery.of([checked_feature(method, scene) for scene in made])
            gallery = replace(gallery, statistics=collection.gallery(method).statistics)
            others = np.sort(np.delete(query.distances(method), image))
            to_scenes = method.distances(query.feature(method), gallery)
            ranks.append(1 + others.searchsorted(to_scenes, "right"))
        return ranks

    found = []
    with contextlib.closing(Workers().map(ranks_for, trials)) as results:
        for result in results:
            found.append(result)
            specimen.progress("Moving objects off centre", len(found), len(trials))
    ranks = dict(zip(_METHODS, np.stack(found, axis=1), strict=True))  # trials × places
    image, background, corner = max(trials[:8], key=lambda t: collection.pixels(t[0]).shape[1])
    example = scenes(collection.pixels(image), collection.pixels(background), corner)
    pictures = {"The query": collection.pixels(image), **dict(zip(PLACES, example, strict=True))}
    text = (
        f"The middle of each of {len(trials)} pictures stands for its object, and is laid on a "
        "picture of another class. The untouched picture is the query, and each scene is ranked "
        f"among the other {len(collection) - 1:,} pictures. The scene without the object is the "
        "control."
    )
    return Section(
        "An object away from the centre",
        [text, Pictures(pictures), _table(specimen, ranks)],
        _claims(specimen, ranks),
    )


def _table(specimen: Specimen, ranks: dict[Ranker, Array]) -> Table:
    found_in = f"Found in the top {specimen.depth}"
    columns = [
        Column(place, group, style, best if side else "")
        for group, style, best in (("Median rank", ",.0f", "low"), (found_in, ".0%", "high"))
        for place, (side, _) in PLACES.items()
    ]
    rows = {
        ranker: [*np.median(table, axis=0), *(table <= specimen.depth).mean(axis=0)]
        for ranker, table in ranks.items()
    }
    return Table("Where the scene is ranked", "Method", columns, method_lines(NAMES, rows))


def _claims(specimen: Specimen, ranks: dict[Ranker, Array]) -> list[Claim]:
    found = {ranker: table <= specimen.depth for ranker, table in ranks.items()}
    moved = {NAMES[ranker]: table[:, 1:3].mean(axis=1) for ranker, table in found.items()}
    contest = Contest.of(NAMES[PRIMITIVES], moved, specimen.seed)
    centered, cornered = found[FUZZY_REGIONS][:, :2].mean(axis=0).tolist()
    return [
        Claim(
            "off_center",
            "Primitives are best at finding an object whatever its position and size.",
            "Figure 6",
            contest.words(f"The share of moved objects in the top {specimen.depth}", ".0%"),
            LEADS,
            Verdict.of(contest.leads),
        ),
        Claim(
            "fuzzy_regions_center",
            "Stricker and Dimai's regions find the object only at the centre.",
            "Figure 6",
            f"They find {centered:.0%} of the scenes with the object in the centre, and "
            f"{cornered:.0%} with it in a corner.",
            "Holds if moving the object to a corner loses more than half of the finds.",
            Verdict.of(cornered < centered / 2 if centered else None),
        ),
    ]
