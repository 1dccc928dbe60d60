"""``cbir vocabulary``."""

from pathlib import Path
from typing import Annotated

import typer

from cbir.cli import common
from cbir.files import write_file

_MOST_PHOTOS = 1000


def vocabulary(
    dataset: common.DatasetArgument,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Where to write it. dct_fisher reads data/fisher_vocabulary.npz.",
        ),
    ],
) -> None:
    """Refit the vocabulary of dct_fisher. Use photos that you will not score."""
    from cbir import Index
    from cbir.methods.dct_fisher.fitting import fit_vocabularies
    from cbir.methods.dct_fisher.vocabulary import encode_vocabularies

    with common.progress_display() as progress:
        collection = Index(dataset, progress=progress).build(())
        # Images are numbered by hash, so the first thousand are a fair sample.
        used = range(min(len(collection), _MOST_PHOTOS))
        content = encode_vocabularies(fit_vocabularies(map(collection.pixels, used), progress))
    common.report_skipped(collection)
    write_file(output.expanduser(), [content])
    print(f"Fitted on {len(used):,} photos and ten of scikit-image's; wrote {output}.")
