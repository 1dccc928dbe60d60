"""Xie, Setia and Burkhardt's experiments on the weighted DCT spatial combination histogram."""

from cbir.reproduce.document import Chapter
from cbir.reproduce.specimen import PAPERS_DEPTH, Specimen
from cbir.reproduce.xie import invariance, retrieval
from cbir.reproduce.xie.datasets import DATASETS, run_all
from cbir.reproduce.xie.methods import METHODS

__all__ = ["METHODS", "chapter"]


def chapter(specimen: Specimen) -> Chapter:
    """Run every experiment of the paper."""
    runs = run_all(specimen)
    kinship = (
        "whose classes are those of that set"
        if retrieval.is_wang(specimen)
        else "so orders of merit can be compared, and absolute figures cannot"
    )
    differences = [
        "The paper's dataset I has 1,000 photos in 10 classes of 100, which by their names and "
        f"sizes are the Wang set. Here it is {specimen.description}, {kinship}.",
        "As in the paper, the query counts among its own results. ARP and ARR are the mean "
        f"precision and recall at {PAPERS_DEPTH} results.",
        "Dataset II adds each picture turned by 45°, 90°, 180° and 270°; at 45° it is the largest "
        "upright crop with no empty corner, where the paper is silent. Dataset III adds each "
        "picture shrunk by 20%, 40% and 60%.",
        "The paper leaves several steps of WDSCH open. The verdicts are on our default reading; "
        "“as printed” keeps its signed weights and equation 14. DSEH and CCSH are only cited "
        "there, so they are our readings too.",
        "Times are processor time on this machine; the paper's are from a Pentium IV.",
    ]
    if specimen.class_size < PAPERS_DEPTH:
        differences.append(
            f"A class of {specimen.class_size} cannot fill {PAPERS_DEPTH} results, which caps ARP "
            f"on dataset I near {specimen.class_size / PAPERS_DEPTH:.0%}."
        )
    sections = [
        *(retrieval.by_class(specimen, runs, dataset) for dataset in DATASETS),
        retrieval.against_rivals(specimen, runs),
        invariance.own_copies(specimen, runs),
        invariance.robustness(specimen),
    ]
    title = "Color image retrieval based on weighted DCT spatial combination histogram"
    return Chapter("Xie, Setia and Burkhardt", title, differences, sections)
