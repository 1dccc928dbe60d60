"""Shih and Chen's experiments on colour primitives."""

from cbir.reproduce.document import Chapter
from cbir.reproduce.shih_chen import feedback, large_database, small_database
from cbir.reproduce.shih_chen.methods import FUZZY_REGIONS, TEN
from cbir.reproduce.shih_chen.off_center import off_center
from cbir.reproduce.shih_chen.settings import VARIANTS, settings
from cbir.reproduce.specimen import PAPERS_DEPTH, Specimen

METHODS = (*TEN, FUZZY_REGIONS, *VARIANTS)


def chapter(specimen: Specimen) -> Chapter:
    """Run every experiment of the paper."""
    specimen.collection.load(METHODS, specimen.progress)
    ks = sorted({specimen.depth, *large_database.TABLE_DEPTHS})
    scores, simulation = specimen.scores(TEN, ks), feedback.simulated(specimen, ks)
    large = specimen.among_distractors()
    in_large = (scores, simulation)
    played = f"both are played by {specimen.description}"
    if large is not specimen:
        in_large = (large.scores(TEN, ks), feedback.simulated(large, ks))
        played = f"they are {specimen.description}, and {large.description}"
    differences = [
        "The paper's small database has 1,300 Corel photos in 13 classes of 100; its large one has "
        f"400 aeroplanes and 100 eagles among 17,695. Here {played}. On other pictures than the "
        "paper's, orders of merit can be compared, and absolute figures cannot.",
        "The paper does not say whether a query counts among its own results. Here it does not.",
        "Scalable colour compares its 256 bins, as in the paper. Water-filling and wavelet moments "
        "are run here; the paper quotes their figures from other work, on other photos.",
    ]
    if specimen.depth != PAPERS_DEPTH:
        differences.append(
            f"The paper's {PAPERS_DEPTH} results are half a class. These classes are smaller, so "
            f"precision is taken at {specimen.depth}."
        )
    sections = [
        small_database.precision_curves(specimen, scores),
        small_database.precision_by_class(specimen, scores),
        large_database.table_one(large, *in_large),
        large_database.rare_classes(large),
        feedback.feedback(specimen, scores, simulation),
        off_center(specimen),
        settings(specimen),
    ]
    title = "Colour image retrieval based on primitives of colour moments (2002)"
    return Chapter("Shih and Chen", title, differences, sections)
