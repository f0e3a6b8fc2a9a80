"""Time every feature, and print the tables of docs/benchmarks.md.

    python benchmarks/timings.py [analysis] [interfaces] [peers] [release] [limits] [whole_study] [scaling]

Run it on a quiet machine. `make benchmark` installs the R package first.
"""

import sys

import analysis
import interfaces
import limits
import peers
import release
import scaling
import whole_study

PARTS = {part.__name__: part.measure for part in (analysis, interfaces, peers, release, limits, whole_study, scaling)}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        table = PARTS[part]()
        print(f"\n## {part}\n")
        for row in (table.columns, ["---"] * table.shape[1], *table.itertuples(index=False)):
            cells = ("" if cell != cell else f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row)
            print(f"| {' | '.join(cells)} |", flush=True)
