"""What Inspect draws of a Fisher vector."""

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.color_spaces import hsv_to_rgb
from cbir.methods.dct_fisher.encoding import Encoding
from cbir.methods.dct_fisher.vocabulary import Vocabulary
from cbir.methods.lighting import lit
from cbir.methods.panels import Bars, HeatMap, Matches, Overlay, Panel, Picture, Term, Tiles

_MATCHED_WORDS = 6
_LEAST_AREA = 0.005
_GOLDEN_ANGLE = 137.508


def word_names(vocabulary: Vocabulary) -> list[str]:
    """Words are numbered from 1."""
    return [f"word {word + 1}" for word in range(len(vocabulary))]


def number_names(vocabulary: Vocabulary) -> list[str]:
    """The numbers of one word's part of the vector."""
    axes = range(1, len(vocabulary.axes) + 1)
    return [f"{moment} {axis}" for moment in ("mean", "spread") for axis in axes]


def word_terms(vocabulary: Vocabulary, costs: Array) -> list[Term]:
    """Each word's part of a distance."""
    colors = map(tuple, _tints(vocabulary).tolist())
    return list(map(Term, word_names(vocabulary), costs.tolist(), colors))


def what_it_sees(encoding: Encoding, focus: int | None) -> list[Panel]:
    """The vocabulary, where each word occurs, and the vector."""
    vocabulary, names = encoding.vocabulary, word_names(encoding.vocabulary)
    usage = encoding.masses.sum(axis=1) / encoding.masses.sum()
    word = focus if focus is not None and 0 <= focus < len(vocabulary) else int(usage.argmax())
    shares = encoding.masses / encoding.masses.sum(axis=0)
    return [
        Overlay(
            title="Each patch's word",
            caption="Each place is tinted by the word that its patches are most like.",
            pixels=encoding.pixels,
            regions=_word_map(encoding),
            colors=_tints(vocabulary),
            labels=names,
            pickable=True,
            focus=word if word == focus else None,
        ),
        Picture(
            title=f"Where {names[word]} occurs",
            caption="Only the patches that belong to the chosen word stay lit.",
            pixels=lit(encoding.pixels, _finest(encoding, shares[word])),
        ),
        Bars(
            title="How much each word is used",
            caption="A histogram would stop here; the Fisher vector goes on to describe each word.",
            values=100 * usage,
            colors=_tints(vocabulary),
            labels=names,
            y_title="% of patches",
            pickable=True,
            focus=word,
        ),
        Tiles(
            title="The vocabulary",
            caption="Four typical patches of each word. The words are the same for every picture.",
            pictures=[_mosaic(examples) for examples in vocabulary.examples],
            labels=[name.removeprefix("word ") for name in names],
            span=6,
            pickable=True,
            focus=word,
        ),
        HeatMap(
            title="The Fisher vector",
            caption="A row for each word: how this picture's patches of it differ from the usual.",
            values=encoding.vector,
            row_labels=names,
            column_labels=number_names(vocabulary),
            span=6,
            feature=encoding.vector.ravel(),
        ),
    ]


def why_they_match(query: Encoding, match: Encoding, agreements: Array) -> list[Panel]:
    """``agreements`` are each word's part of the cosine."""
    vocabulary, names = query.vocabulary, word_names(query.vocabulary)
    maps = [_word_map(query), _word_map(match)]
    areas = [np.bincount(m.ravel(), minlength=len(vocabulary)) / m.size for m in maps]
    shared = np.flatnonzero((np.minimum(*areas) >= _LEAST_AREA) & (agreements > 0))
    words = shared[np.argsort(-agreements[shared])][:_MATCHED_WORDS]
    ours, theirs = (
        Overlay(
            title=title,
            pixels=encoding.pixels,
            regions=_largest_pieces(regions, words),
            colors=_tints(vocabulary),
            labels=names,
        )
        for title, encoding, regions in zip(("Query", "Match"), (query, match), maps, strict=True)
    )
    matches = Matches(
        title="The regions that made the match",
        caption="The words on which the two agree most, each at its largest region in both.",
        query=ours,
        match=theirs,
        pairs=np.column_stack([words, words]),
        costs=agreements[words],
        cost_title="agreement",
    )
    return [
        *([matches] if len(words) else []),
        _support("What counts in the query", query, agreements),
        _support("What counts in the match", match, agreements),
        Bars(
            title="Agreement by word",
            caption="The bars add up to the cosine, which is 1 minus the distance.",
            values=agreements,
            colors=_tints(vocabulary),
            labels=names,
        ),
    ]


def _support(title: str, encoding: Encoding, agreements: Array) -> Picture:
    shares = encoding.masses / encoding.masses.sum(axis=0)
    support = np.maximum(agreements, 0) @ shares
    strengths = np.interp(support, np.percentile(support, (40, 80)), (0, 1)) * (support > 0)
    return Picture(
        title=title,
        caption="Lit where the words that agree most between the two pictures lie.",
        pixels=lit(encoding.pixels, _finest(encoding, strengths)),
    )


def _finest(encoding: Encoding, values: Array) -> Array:
    """A value for each patch as a grid that covers the picture: the finest scale's, padded."""
    rows, columns = encoding.patches.grids[0]
    return np.pad(
        values[: rows * columns].reshape(rows, columns), encoding.patches.side // 16, "edge"
    )


def _word_map(encoding: Encoding) -> Array:
    """The word most used in the 3 × 3 patches around each; single patches would only speckle."""
    from scipy.ndimage import uniform_filter

    masses = np.stack([_finest(encoding, word) for word in encoding.masses])
    return np.asarray(uniform_filter(masses, (1, 3, 3)).argmax(axis=0))


def _largest_pieces(regions: Array, words: Array) -> Array:
    from scipy.ndimage import label

    kept = np.full_like(regions, -1)
    for word in words:
        pieces, _ = label(regions == word)
        kept[pieces == 1 + np.bincount(pieces.ravel())[1:].argmax()] = word
    return kept


def _tints(vocabulary: Vocabulary) -> Array:
    words = np.arange(len(vocabulary))
    hues, saturations = words * _GOLDEN_ANGLE % 360, np.where(words % 2, 0.55, 0.8)
    return hsv_to_rgb(np.column_stack([hues, saturations, np.where(words % 3, 0.92, 0.72)]))


def _mosaic(examples: Array) -> Pixels:
    top, bottom = np.hstack(list(examples[:2])), np.hstack(list(examples[2:]))
    return np.vstack([top, bottom])
