"""What ten times the patients, the features or the gene sets cost each function. The aim is at most 15 times."""

import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from clock import seconds

import omicsub as o
from omicsub.datasets.genes import gene_table

BASE = {"patients": 300, "features": 1000, "sets": 50}
WARM_UP = {"patients": 120, "features": 200, "sets": 5}
SUBTYPES = 4
SHORT = 1.0  # seconds: a shorter run is repeated, and the fastest counts
# The functions of a cohort, under the sizes that they depend on.
STEPS = {
    ("patients", "features"): {
        "read_omic, matrix": lambda c: o.read_omic(c.folder / "mrna.tsv"),
        "read_omic, MAF": lambda c: o.read_omic(c.folder / "mutations.maf"),
        "read_omic, SEG": lambda c: o.read_omic(c.folder / "segments.seg"),
        "check_inputs": lambda c: o.check_inputs(c.omics, c.clinical),
        "select_k": lambda c: o.select_k(c.omics),
        "NEMO": lambda c: o.NEMO(SUBTYPES).fit(c.omics),
        "SNF": lambda c: o.SNF(SUBTYPES).fit(c.omics),
        "FusedGraph": lambda c: o.FusedGraph(SUBTYPES, verbose=False).fit(c.omics),
        "SMMSN": lambda c: o.SMMSN(SUBTYPES, verbose=False).fit(c.omics),
        "Subtype-WGME": lambda c: o.SubtypeWGME(SUBTYPES, verbose=False).fit(c.omics),
        "assign": lambda c: c.fit.assign(c.omics),
        "explain_subtype": lambda c: o.explain_subtype(c.fit, c.omics, c.clinical.index[0]),
        "alternative_subtypes": lambda c: o.alternative_subtypes(c.fit, c.omics),
        "audit_subtypes": lambda c: o.audit_subtypes(c.fit, c.omics, c.clinical),
        "consensus_subtypes": lambda c: o.consensus_subtypes(c.fit, c.omics),
        "validate_subtypes": lambda c: o.validate_subtypes(c.fit, c.omics, c.omics),
        "subtype_panel": lambda c: o.subtype_panel(c.fit, c.omics, omic="mrna"),
        "embedding_table": lambda c: o.embedding_table(c.labels, c.omics),
        "subtype_markers": lambda c: o.subtype_markers(c.fit, c.omics),
        "subtype_markers, covariates": lambda c: o.subtype_markers(c.fit, c.omics, covariates=c.clinical["age"]),
        "subtype_markers, MAF": lambda c: o.subtype_markers(c.labels, c.mutations),
        "subtype_signatures": lambda c: o.subtype_signatures(c.fit, c.omics),
        "heatmap_table": lambda c: o.heatmap_table(c.fit, c.omics, c.clinical),
        "violin_table": lambda c: o.violin_table(c.fit, c.omics),
        "oncoprint_table": lambda c: o.oncoprint_table(c.fit, c.mutations),
        "subtype_burden": lambda c: o.subtype_burden(c.fit, c.mutations, c.segments),
        "copy_number_table": lambda c: o.copy_number_table(c.fit, c.segments),
        "omics_importance": lambda c: o.omics_importance(c.fit, c.omics),
        "find_biomarkers": lambda c: o.find_biomarkers(c.fit, c.omics, c.clinical),
        "report": lambda c: o.subtype_report(
            c.fit, c.omics, c.clinical, c.folder / "report.html", gene_sets=c.sets, overwrite=True
        ),
    },
    ("patients", "features", "sets"): {
        "pathway_enrichment": lambda c: o.pathway_enrichment(c.fit, c.omics, c.sets),
        "pathway_gsea": lambda c: o.pathway_gsea(c.fit, c.omics, c.sets),
        "pathway_scores": lambda c: o.pathway_scores(c.omics, c.sets),
    },
    ("patients",): {
        "read_clinical": lambda c: o.read_clinical(c.folder / "clinical.csv"),
        "survival_test": lambda c: o.survival_test(c.fit, c.clinical),
        "pairwise_survival": lambda c: o.pairwise_survival(c.fit, c.clinical),
        "survival_summary": lambda c: o.survival_summary(c.fit, c.clinical),
        "survival_curves": lambda c: o.survival_curves(c.fit, c.clinical),
        "restricted_mean_survival": lambda c: o.restricted_mean_survival(c.fit, c.clinical),
        "hazard_ratios": lambda c: o.hazard_ratios(c.fit, c.clinical, "age"),
        "proportional_hazards": lambda c: o.proportional_hazards(c.fit, c.clinical, "age"),
        "treatment_response": lambda c: o.treatment_response(c.fit, c.clinical, "drug"),
        "clinical_association": lambda c: o.clinical_association(c.fit, c.clinical),
        "clinical_table": lambda c: o.clinical_table(c.fit, c.clinical),
        "compare_subtypes": lambda c: o.compare_subtypes(c.labelings, c.clinical),
        "agreement_table": lambda c: o.agreement_table(c.labelings),
        "combine_subtypes": lambda c: o.combine_subtypes(c.labelings),
    },
}


class Cohort:
    """Two omics, a MAF, segments and gene sets, in memory and in files. Records grow with patients and features."""

    def __init__(self, folder, patients, features, sets):
        rng, self.folder = np.random.default_rng(41), folder
        omics, clinical = o.simulate_cohort(patients, (features * 7 // 10, features * 3 // 10), SUBTYPES, seed=41)
        genes = rng.choice(gene_table().index, features, replace=False)
        mrna = omics["omic1"].set_axis(genes[: omics["omic1"].shape[1]], axis=1)
        self.omics, self.labels = {"mrna": mrna, "methylation": omics["omic2"]}, clinical.pop("subtype")
        self.clinical = clinical.assign(
            age=rng.normal(60, 9, patients),
            drug=rng.integers(2, size=patients),
            stage=rng.choice(["I", "II", "III", "IV"], patients),
        )
        self.sets = {f"set{n}": list(rng.choice(mrna.columns, 80, replace=False)) for n in range(sets)}
        self.labelings = {
            f"method{n}": self.labels.mask(rng.random(patients) < 0.2, rng.permutation(self.labels)) for n in range(3)
        }
        samples = clinical.index.repeat(features // 20)
        variants = {"Hugo_Symbol": rng.choice(genes, len(samples)), "Variant_Classification": "Missense_Mutation"}
        self.mutations = pd.DataFrame({"Tumor_Sample_Barcode": samples, **variants})
        place, chromosome = np.divmod(np.arange(len(samples)) % (features // 20), 10)
        length = 10**8 // (place.max() + 1)
        spans = {"chrom": chromosome + 1, "start": place * length + 1, "end": (place + 1) * length}
        self.segments = pd.DataFrame({"sample": samples, **spans, "seg.mean": rng.normal(0, 0.3, len(samples))})
        folder.mkdir()
        mrna.T.to_csv(folder / "mrna.tsv", sep="\t")
        self.mutations.to_csv(folder / "mutations.maf", sep="\t", index=False)
        self.segments.to_csv(folder / "segments.seg", sep="\t", index=False)
        self.clinical.to_csv(folder / "clinical.csv")
        self.fit = o.SMMSN(SUBTYPES, verbose=False).fit(self.omics)


def fastest(work):
    first = seconds(work)
    return min(first, seconds(work, 2)) if first < SHORT else first


def measure(leave_out=()):
    rows = []
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore", category=o.OmicsubWarning):
        sizes = {"warm-up": WARM_UP, "base": BASE} | {axis: BASE | {axis: 10 * BASE[axis]} for axis in BASE}
        cohorts = {name: Cohort(Path(scratch, name), **size) for name, size in sizes.items()}
        for axes, steps in STEPS.items():
            for name in (name for name in steps if name not in leave_out):
                steps[name](cohorts["warm-up"])
                base, *larger = (fastest(partial(steps[name], cohorts[size])) for size in ("base", *axes))
                ratios = {f"10 x {axis}": own / base for axis, own in zip(axes, larger, strict=True)}
                rows.append({"step": name, "base, s": base, **ratios})
    return pd.DataFrame(rows)
