"""Each feature through Python, R and the shell, on a small and a large simulated cohort in files."""

import sys
import tempfile
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
from clock import output, seconds

import omicsub

SIZES = {"small": (130, (2500, 700)), "large": (1500, (18_000, 7000))}
OMICS = "--omic a=a.tsv --omic b=b.tsv"
RUN = f"run {OMICS} -k 4 --no-report --method"
# Each step as Python, as R where that differs, and as a command. Python and R run them in order, in one process.
STEPS = {
    "start-up": ("import omicsub as o; o.example_cohort()", "library(omicsub); example_cohort()", "--help"),
    "read": (
        "x = {n: o.read_omic(n + '.tsv') for n in 'ab'}; c = o.read_clinical('c.csv')",
        "x = lapply(c(a = 'a.tsv', b = 'b.tsv'), read_omic); c = read_clinical('c.csv')",
        None,
    ),
    "NEMO": ("o.NEMO(4).fit(x)", "subtype_nemo(x, 4)", f"{RUN} nemo"),
    "SNF": ("o.SNF(4).fit(x)", "subtype_snf(x, 4)", f"{RUN} snf"),
    "FusedGraph": ("o.FusedGraph(4).fit(x)", "subtype_graph(x, 4)", f"{RUN} graph"),
    "check_inputs": ("o.check_inputs(x, c)", None, None),
    "select_k": ("o.select_k(x)", None, f"select-k {OMICS}"),
    "import torch": ("o.SMMSN", "omicsub_sitrep()", None),
    "Subtype-WGME": ("o.SubtypeWGME(4).fit(x)", "subtype_wgme(x, 4)", f"{RUN} wgme"),
    "SMMSN": ("f = o.SMMSN(4).fit(x)", "f = smmsn(x, 4)", f"{RUN} smmsn"),
    "predict": ("f.assign(x)", "predict(f, x)", f"predict {OMICS} --model results/model.omicsub"),
    "audit_subtypes": ("o.audit_subtypes(f, x, c)", None, None),
    "consensus_subtypes": ("o.consensus_subtypes(f, x)", None, None),
    "validate_subtypes": ("o.validate_subtypes(f, x, x)", None, None),
    "subtype_panel": ("o.subtype_panel(f, x, omic='a')", None, None),
    "survival_test": ("o.survival_test(f, c)", None, None),
    "pairwise_survival": ("o.pairwise_survival(f, c)", None, None),
    "survival_summary": ("o.survival_summary(f, c)", None, None),
    "hazard_ratios": ("o.hazard_ratios(f, c, 'age')", None, None),
    "treatment_response": ("o.treatment_response(f, c, 'drug')", None, None),
    "clinical_association": ("o.clinical_association(f, c)", None, None),
    "clinical_table": ("o.clinical_table(f, c)", None, None),
    "subtype_markers": ("o.subtype_markers(f, x)", None, None),
    "pathway_enrichment": ("o.pathway_enrichment(f, x, 'sets.gmt', omic='a')", None, None),
    "pathway_gsea": ("o.pathway_gsea(f, x, 'few.gmt', omic='a')", None, None),
    "pathway_scores": ("o.pathway_scores(x, 'few.gmt', omic='a')", None, None),
    "omics_importance": ("o.omics_importance(f, x)", None, None),
    "find_biomarkers": ("o.find_biomarkers(f, x, c)", None, None),
    "compare_subtypes": ("o.compare_subtypes({'f': f}, c)", "compare_subtypes(list(f = f), c)", None),
    "report": (
        "o.subtype_report(f, x, c, 'p.html')",
        "subtype_report(f, x, c, 'r.html')",
        f"run {OMICS} -k 4 --clinical c.csv",
    ),
}


def write_cohort(folder, patients, features):
    omics, clinical = omicsub.simulate_cohort(patients, features, 4, effect=0.7, seed=41)
    rng = np.random.default_rng(41)
    for name, values in zip("ab", omics.values(), strict=True):
        values.T.astype(float).round(4).to_csv(folder / f"{name}.tsv", sep="\t")
    clinical.assign(age=rng.normal(60, 9, patients), drug=rng.integers(2, size=patients)).to_csv(folder / "c.csv")
    sets = ["\t".join([f"set{n}", "", *rng.choice(omics["omic1"].columns, 80)]) for n in range(1000)]
    (folder / "few.gmt").write_text("\n".join(sets[:50]))
    (folder / "sets.gmt").write_text("\n".join(sets))


def in_one_process(folder, program, first_line, line, column):
    codes = (step[column] or step[0].removeprefix("o.") for step in STEPS.values())
    (script := folder / "script").write_text("\n".join([first_line, *map(line.format, codes)]))
    timed = [row for row in output(program, script, folder=folder).splitlines() if row.startswith("took")]
    return pd.read_csv(StringIO("\n".join(timed)), sep=" ", header=None)[1].to_numpy()


def measure():
    table = pd.DataFrame({"step": list(STEPS)})
    for size, shape in SIZES.items():
        with tempfile.TemporaryDirectory() as scratch:
            write_cohort(folder := Path(scratch), *shape)
            line = "t = time.perf_counter(); {}; print('took', time.perf_counter() - t)"
            python = in_one_process(folder, sys.executable, "import time", line, 0)
            r = in_one_process(folder, "Rscript", "", "writeLines(paste('took', system.time({{{}}}, FALSE)[[3]]))", 1)
            commands = [c and ["omicsub", *c.split(), "--overwrite"] for _, _, c in STEPS.values()]
            shell = [seconds(lambda c=c, at=folder: output(*c, folder=at)) if c else np.nan for c in commands]
        table = table.assign(
            **{f"{size}: Python, s": python, f"{size}: R / Python": r / python, f"{size}: shell, s": shell}
        )
    return table
