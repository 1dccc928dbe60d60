"""How long commands take to start: ``python -m benchmarks.startup [FOLDER]``."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import best_time, decode_time, real_data


def main() -> None:
    root = Path(sys.argv[1]) if sys.argv[1:] else real_data() / "corel900"
    cbir = ["-m", "cbir"]
    search = [*cbir, "search", str(root), str(min(root.glob("*/*.jpg")))]
    commands = {
        "python, doing nothing": ["-c", ""],
        "importing numpy and numba": ["-c", "import numba"],
        "cbir --help": [*cbir, "--help"],
        "cbir search, warm": search,
        "cbir search -m grade_sum, warm": [*search, "-m", "grade_sum"],
        "cbir search -m best, warm": [*search, "-m", "best"],
    }
    decode = decode_time()

    def report(name: str, seconds: float) -> None:
        print(f"{name:44}{seconds:7.2f} s {seconds / decode:8,.0f} decodes", flush=True)

    for name, arguments in commands.items():
        report(name, best_time(lambda arguments=arguments: run(arguments), 4))
    with tempfile.TemporaryDirectory() as empty:
        fresh = {"CBIR_CACHE_DIR": f"{empty}/cache", "NUMBA_CACHE_DIR": f"{empty}/numba"}
        first = best_time(lambda: run([*cbir, "index", "teaching"], **fresh), 1)
        report("cbir index teaching, first ever, compiling", first)


def run(arguments: list[str], **environment: str) -> None:
    command = [sys.executable, *arguments]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)


if __name__ == "__main__":
    main()
