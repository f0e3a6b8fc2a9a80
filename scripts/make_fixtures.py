"""Write one small model file of each kind in the current format, with the answers that it gives.

Run it once for each new format version. Never replace the files of a released version: they stand for users' files.
"""

from pathlib import Path

import numpy as np
import pandas as pd

import omicsub
from omicsub.models.storage import FORMAT_VERSION

FOLDER = Path(__file__).parents[1] / "tests" / "python" / "fixtures"
MODELS = {
    "smmsn": omicsub.SMMSN(3, n_restarts=2),
    "wgme": omicsub.SubtypeWGME(3, n_restarts=2),
    "wgme-dense": omicsub.SubtypeWGME(3, n_restarts=1, whole_encoder="dense"),
    "graph": omicsub.FusedGraph(3),
    "snf": omicsub.SNF(3),
    "nemo": omicsub.NEMO(3),
}

if not (FOLDER / "rna.csv").exists():
    simulated, _ = omicsub.simulate_cohort(60, (40, 20), 3, effect=3)
    np.exp(4 + simulated["omic1"] / 2).round().astype(int).to_csv(FOLDER / "rna.csv")
    (simulated["omic2"] > 1).astype(int).to_csv(FOLDER / "mutation.csv")
omics = {name: omicsub.read_omic(FOLDER / f"{name}.csv") for name in ("rna", "mutation")}
training = {name: values[:48] for name, values in omics.items()}
batch = pd.Series(np.arange(48) % 2, training["rna"].index)
age = pd.Series(np.arange(48.0) % 7, batch.index, name="age")
models = {name: model.fit(training, batch=batch) for name, model in MODELS.items()}
models["adjusted"] = omicsub.FusedGraph(3).fit(training, adjust=age)
models["named"] = omicsub.name_subtypes(models["graph"], {3: "C", 1: "AB", 2: "AB"})
models["panel"] = omicsub.subtype_panel(models["graph"], training, 10, "rna")
answers = []
for name, model in models.items():
    model.save(FOLDER / f"v{FORMAT_VERSION}-{name}.omicsub")
    answers.append(model.assign(omics).assign(model=name))
pd.concat(answers).round(5).to_csv(FOLDER / f"v{FORMAT_VERSION}-answers.csv")
