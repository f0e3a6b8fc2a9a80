"""Default fits beside those of release 0.1.1, which is unpacked from git."""

import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from clock import output

COMMIT = "f5d9229"
REPOSITORY = Path(__file__).parents[1]
CASES = [
    ("SMMSN", 215, (12_042, 1305, 534), 3),
    ("SubtypeWGME", 90, (25_000, 15_000, 9000, 1000), 3),
    ("SubtypeWGME", 90, (112_171, 134_074, 121_311, 1864), 2),
    ("SMMSN", 10_000, (30_000, 20_000, 10_000), 2),
]
FIT = """
import sys, time
sys.path.insert(0, "python")
import omicsub
model, omics = omicsub.{}(4, verbose=False), omicsub.simulate_cohort({}, {}, 4, seed=13)[0]
start = time.perf_counter()
model.fit(omics)
print(time.perf_counter() - start)
"""


def measure():
    rows = []
    with tempfile.TemporaryDirectory() as old:
        archive = subprocess.run(["git", "archive", COMMIT, "python"], cwd=REPOSITORY, check=True, capture_output=True)
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=old, check=True)
        for name, patients, features, repeats in CASES:
            command = sys.executable, "-c", FIT.format(name, patients, features)
            runs = [[float(output(*command, folder=at)) for at in (REPOSITORY, old)] for _ in range(repeats)]
            rows.append((f"{name}, {patients:,} x {sum(features):,}", *pd.DataFrame(runs).min()))
    table = pd.DataFrame(rows, columns=["fit", "seconds", "0.1.1, s"])
    return table.assign(ratio=table["seconds"] / table["0.1.1, s"])
