import html
import json
import os
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import omicsub
from omicsub import InputError, figures
from omicsub.cli import main

HOSTILE = "<script>alert(1)</script>$\\frac{$"
DEMO_TABLES = (
    "alternatives alternatives_summary "
    "audit biomarkers choice_of_k clinical_association clinical_table comparison consensus dropped embedding "
    "hazard_ratios losses markers omic_importance overlap pairwise_survival preprocessing proportional_hazards "
    "restricted_mean_survival subtypes survival_curves survival_summary survival_test "
    "burden copy_number pathway_gsea pathway_scores pathways signatures subtype_burden"
)
DEMO_FIGURES = (
    "agreement biomarkers choice_of_k consensus embedding hazard_ratios latent losses markers omic_importance omics "
    "silhouette survival burden copy_number pathway_gsea pathway_scores"
)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    out = tmp_path_factory.mktemp("demo")
    assert main(["demo", "--out", str(out), "--quiet"]) == 0
    return out


def text_of(path):
    return " ".join(html.unescape(re.sub(r"<style.*?</style>|<[^>]+>", " ", path.read_text(), flags=re.DOTALL)).split())


@pytest.mark.xdist_group("demo")
def test_the_demo_writes_every_file_and_says_what_it_found(demo, acc):
    written = {str(path.relative_to(demo)) for path in demo.rglob("*") if path.is_file()}
    tables = {f"{name}.csv" for name in DEMO_TABLES.split()}
    pictures = {f"figures/{name}.{suffix}" for name in DEMO_FIGURES.split() for suffix in ("png", "pdf")}
    assert written == {"report.html", "model.omicsub", ".omicsub.json"} | tables | pictures
    subtypes = pd.read_csv(demo / "subtypes.csv")
    expected = omicsub.survival_test(subtypes, acc[1])
    pd.testing.assert_frame_equal(pd.read_csv(demo / "survival_test.csv"), expected)
    text = text_of(demo / "report.html")
    assert (
        "92 patients are divided into 3 subtypes, of {}, {} and {} patients".format(*subtypes["subtype"].value_counts())
        in text
    )
    assert "Survival differs between the subtypes" in text
    assert "Treatment: No column of treatment was named." in text
    assert "(method SMMSN, default preset)" in text
    assert "omicsub demo --out" in text


@pytest.mark.xdist_group("demo")
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_in_a_browser(demo, tmp_path):
    def chromium(page, *options):
        quiet = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
        quiet += ["--disable-component-update", "--disable-sync", f"--user-data-dir={tmp_path / 'profile'}"]
        as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        command = ["chromium", "--headless", "--enable-logging=stderr", *quiet, *as_root, *options, page.as_uri()]
        return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120)

    # The report runs no script, so a page around it does the measuring, in a frame as narrow as a phone.
    (wrapper := tmp_path / "phone.html").write_text(
        f'<iframe width=360 src="{(demo / "report.html").as_uri()}" onload="const page = this.contentDocument;'
        "document.body.textContent = JSON.stringify({width: page.documentElement.scrollWidth,"
        "images: [...page.images].map(image => image.naturalWidth),"
        "requests: this.contentWindow.performance.getEntriesByType('resource').length})\"></iframe>"
    )
    run = chromium(wrapper, "--allow-file-access-from-files", "--dump-dom")
    seen = json.loads(re.search(r"\{.*\}", run.stdout)[0])
    assert seen["width"] <= 360
    assert seen["requests"] == 0
    assert len(seen["images"]) == len(DEMO_FIGURES.split())
    assert min(seen["images"]) > 500
    assert "CONSOLE" not in run.stderr  # a request that the page's policy blocked would show here
    chromium(demo / "report.html", f"--print-to-pdf={tmp_path / 'report.pdf'}")
    assert 5 <= len(re.findall(rb"/Type /Page\b", (tmp_path / "report.pdf").read_bytes())) <= 20


def test_any_labels_with_hostile_names_and_every_option(tmp_path):
    omics, clinical = omicsub.simulate_cohort(40, (60,), 2, effect=3)
    rna = omics["omic1"].add_prefix(f"gc19_pc.cds::{HOSTILE}")
    labels = clinical["subtype"].map({1: HOSTILE, 2: "=_other"})
    clinical = clinical.drop(columns="subtype").assign(**{HOSTILE: labels, "drug": [0, 1] * 20})
    options = {"gene_sets": {HOSTILE: list(rna.columns)}, "treatment": "drug", "known": HOSTILE}
    page = omicsub.subtype_report(labels, {HOSTILE: rna}, clinical, tmp_path / "r.html", **options)
    assert "<script" not in page.read_text()
    assert HOSTILE in text_of(page)
    assert "Consensus: Consensus clustering refits the model" in text_of(page)
    written = {str(path.relative_to(tmp_path / "r_files")) for path in (tmp_path / "r_files").rglob("*.*")}
    assert {"pathways.csv", "treatment_response.csv", "figures/region_importance.pdf"} <= written
    assert not re.search(r"(^|,)=", (tmp_path / "r_files" / "markers.csv").read_text(), re.MULTILINE)

    with pytest.raises(InputError, match="Won't replace"):
        omicsub.subtype_report(labels, path=page)
    omicsub.subtype_report(labels, path=page, overwrite=True)
    assert "Survival was not compared. No clinical table was given." in text_of(page)
    assert [path.name for path in (tmp_path / "r_files").rglob("[!.]*.*")] == ["subtypes.csv"]


def test_a_mistyped_column_is_an_error_and_writes_nothing(cohort, tmp_path):
    with pytest.raises(InputError, match="no column 'agee'"):
        omicsub.subtype_report(cohort[1]["subtype"], None, cohort[1], tmp_path / "r.html", covariates="agee")
    assert list(tmp_path.iterdir()) == []


def test_a_figure_draws_into_the_given_axes_with_the_right_numbers_and_colours(cohort):
    clinical = cohort[1]
    curves = omicsub.survival_curves(clinical["subtype"], clinical).query("subtype != 1")
    ax = Figure().add_subplot()
    assert figures.plot_survival(curves, 0.0123, colours={1: "red", 2: "green", 3: "blue"}, ax=ax) is ax.figure
    assert {line.get_color() for line in ax.lines} == {"green", "blue"}
    assert "p = 0.012" in ax.get_title("left")
    at_risk = [int(note.get_text()) for note in ax.texts if note.get_text().isdigit()]
    times = [clinical["time"][clinical["subtype"] == subtype] for subtype in (2, 3)]
    assert at_risk == [np.sum(own >= tick) for own in times for tick in ax.get_xticks()]
