"""Tables as analysis programs write them: with annotations first, several measures, and samples of many types."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from omicsub import InputError, OmicsubWarning, burden_table, read_clinical, read_omic
from omicsub.cli import main
from omicsub.clinical.endpoints import outcome_columns
from omicsub.cohort.alignment import align
from omicsub.cohort.sample_ids import match_ids
from omicsub.io.inputs import as_tables
from omicsub.io.tumour_samples import passed_over

PATIENTS, GENES = [f"Patient{n}" for n in range(1, 9)], [f"GENE{n}" for n in range(24)]
VALUES = pd.DataFrame(np.random.default_rng(0).integers(10, 99, (24, 8)), columns=PATIENTS)
CHROMOSOMES, STARTS = ["chr1", "chr2"] * 12, np.arange(24) // 2 * 100


@pytest.fixture(params=["csv", "parquet"])
def read(request, tmp_path):
    def read(frame):
        getattr(frame, f"to_{request.param}")(path := tmp_path / f"omic.{request.param}", index=False)
        return read_omic(path)

    return read


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        ({"Chromosome": CHROMOSOMES, "Gene": GENES}, GENES),
        ({"gene_type": ["lncRNA", "protein_coding"] * 12, "start": range(24), "gene_id": GENES}, GENES),
        ({"Cytoband": [f"1p{n % 18}" for n in range(24)], "Gene Symbol": GENES}, GENES),
        ({"chr": CHROMOSOMES, "start": STARTS, "end": STARTS + 9}, ["chr1:0-9", "chr2:0-9", "chr1:100-109"]),
        ({"Gene": np.repeat(GENES[:12], 2), "Site": ["S5", "T9"] * 12}, ["GENE0:S5", "GENE0:T9", "GENE1:S5"]),
        ({"Hugo_Symbol": ["A", "A", *GENES[2:]], "Entrez_Gene_Id": range(24)}, ["A", "A", "GENE2"]),
    ],
)
def test_rows_are_named_by_the_columns_that_identify_them(read, labels, names):
    omic = read(pd.DataFrame(labels).join(VALUES))
    assert (omic.index.tolist(), omic.columns[: len(names)].tolist()) == (PATIENTS, names)
    np.testing.assert_array_equal(omic.T, VALUES)


def test_patients_are_named_by_their_ids_and_never_joined(read):
    values = VALUES.set_axis(GENES[:8], axis=1)
    ids = [f"Case{n}" for n in range(24)]
    for labels in ({"group": ["a", "b"] * 12, "patient_id": ids}, {"name": ids[:12] * 2, "group": [*"ab"] * 12}):
        labels["group"] = sorted(labels["group"])
        frame, expected = pd.DataFrame(labels).join(values), labels.get("patient_id") or labels["name"]
        assert read(frame).index.tolist() == as_tables(frame)["omic1"].samples.tolist() == expected
    numbered = pd.DataFrame({"Unnamed: 0": range(24), "who": ids}).join(values)
    assert as_tables(numbered)["omic1"].samples.tolist() == ids


def test_losing_many_features_as_repeats_is_said():
    with pytest.warns(OmicsubWarning, match="only 6 names for 24 features"):
        align(as_tables(VALUES.set_axis(GENES[:6] * 4).T))


@pytest.mark.parametrize(
    "forms",
    [
        ["counts.{}", "abundance.{}", "length.{}"],
        ["{} MaxLFQ Intensity", "{} Spectral Count", "{} Unique Spectral Count", "{} Intensity"],
        ["Abundances (Normalized): {}", "Abundance: {}", "Abundances Count: {}"],
        ["{}_tpm", "{}_whatever"],
    ],
)
def test_the_best_measure_is_read(read, forms):
    measures = [(VALUES + rank).rename(columns=form.format) for rank, form in enumerate(forms)]
    omic = read(pd.concat([pd.DataFrame({"gene": GENES, "Protein Length": 50}), *measures[::-1]], axis=1))
    assert omic.index.tolist() == PATIENTS
    np.testing.assert_array_equal(omic.T, VALUES)


def doubled(first, second):
    return pd.concat([VALUES.add_suffix(first), VALUES.add_suffix(second)], axis=1).set_axis(GENES).T


@pytest.mark.parametrize("suffixes", [("_T", "_N"), ("_pre_counts", "_post_counts"), (".rep1", ".rep2")])
def test_tissues_times_and_replicates_are_not_measures(suffixes):
    assert len(as_tables(doubled(*suffixes))["omic1"].samples) == 16


def test_measures_of_which_none_is_best_are_refused():
    with pytest.raises(InputError, match=r"several measures .* beta values"):
        as_tables(doubled(" Unmethylated Signal", " Methylated Signal"))
    with pytest.raises(InputError, match="keep only the one"):
        as_tables(doubled("_area", "_ratio"))


def test_descriptions_are_not_patients_whatever_their_values():
    extra = ["Coverage [%]", "# AAs", "MW [kDa]", "calc. pI", "N.Sequences", "NumberPSM", "Reference Intensity"]
    limma = VALUES.assign(**dict.fromkeys(["logFC", "t", "B"], VALUES["Patient1"])).set_axis(GENES).T
    assert as_tables(limma)["omic1"].samples.tolist() == PATIENTS
    frame = VALUES.assign(**dict.fromkeys([*extra, "Mary Ann"], VALUES["Patient1"])).set_axis(GENES).T
    assert as_tables(frame)["omic1"].samples.tolist() == [*PATIENTS, "Mary Ann"]
    lettered = VALUES.set_axis([f"{letter}_counts" for letter in "ABCDEFGH"], axis=1).set_axis(GENES).T
    assert as_tables(lettered)["omic1"].samples.equals(lettered.index)


def test_whatever_is_read_as_survival_is_no_feature():
    stems = ["os", "progress free", "disease specific", "survival", "fu", "follow up"]
    details = ["time", "months", "mons", "in wks", "event", "ind"]
    names = [f"{a}.{b}" for pair in product(stems, details) for a, b in (pair, pair[::-1])]
    names = outcome_columns(form.format(name) for name in names for form in ("{}", "{}:ch1", "rna:{}", "diagnoses.{}"))
    names += ["age:ch1", "age.ch1", "er status:ch1", "TTP", "OS_5yr", "5-year survival", "cens"]
    genes = ["TTR", "TTPA", "OS9", "OSM", "FUS", "CENPA", "BCR::ABL1", "GCH1"]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(8, len(names) + 8)), PATIENTS, names + genes)
    assert as_tables(frame)["omic1"].features.tolist() == genes


def kept_types(*types):
    assays = pd.DataFrame({"omic": "rna", "sample": [*"ab"][: len(types)], "patient": "P", "type": types})
    return assays["type"][passed_over(assays, same_type_serves=False) == ""].tolist()


def test_the_tumour_that_stands_for_the_patient():
    pairs = [("NAT", "Tumor"), ("Blood", "Tumor"), ("Second Primary", "Primary"), ("Non-primary", "Primary")]
    for worse, better in [*pairs, ("Post-treatment", "Pre-treatment"), ("Lymph node", "Tumour")]:
        assert kept_types(worse, better) == [better]
    assert kept_types("Peritumoral Not Applicable") == []
    assert kept_types("Peripheral blood") == ["Peripheral blood"]


def test_a_sign_is_part_of_a_name():
    ours = pd.Index(["A7+", "B2.", "c-3"])
    assert match_ids(ours, pd.Index(["A7-", "B2+", "C3"]), "a", "b").tolist() == ["A7+", "B2+", "C3"]


def test_allele_fractions_and_blanks_are_calls_but_patchy_beta_values_are_not(read):
    random = np.random.default_rng(0)
    mutated = (VALUES > 80).set_axis(GENES)
    fractions = (mutated * random.uniform(0.05, 0.6, mutated.shape)).where(mutated)
    for omic in (fractions.T, read(fractions.reset_index(names="gene"))):
        np.testing.assert_array_equal(as_tables(omic)["omic1"].values, mutated.T)
    betas = (mutated * random.beta(0.4, 0.4, mutated.shape)).where(mutated)
    assert as_tables(betas.T)["omic1"].kind is None


def test_copies_in_a_column_of_ratios(write):
    segments = "ID,chrom,loc.start,loc.end,seg.mean\na,1,1,1000000,{}\na,2,1,1000000,4\n"
    assert read_omic(write(segments.format(1))).loc["a"].tolist() == [-1, 1]
    assert read_omic(write(segments.format(-1))).loc["a"].tolist() == [-1, 4]
    assert read_omic(write(segments.replace(",4", ",2").format(0.5))).loc["a"].tolist() == [-1, 1]


def test_a_variant_listed_twice_counts_once_in_the_burden(write):
    rows = [f"{sample},NF1,Missense_Mutation,{start}" for sample, start in ("a5", "a5", "a9", "b5")]
    maf = write("\n".join(["Tumor_Sample_Barcode,Hugo_Symbol,Variant_Classification,Start_Position", *rows]))
    assert burden_table({"a": 1, "b": 2}, maf)["value"].tolist() == [2, 1]


def test_start_codons_count_and_uncalled_variants_do_not(write):
    rows = "a,NF1,Start_Codon_SNP,Somatic\nb,NF1,Missense_Mutation,UNCALLED\nc,NF1,Missense_Mutation,Germline\n"
    maf = write(f"Tumor_Sample_Barcode,Hugo_Symbol,Variant_Classification,Mutation_Status\n{rows}")
    assert read_omic(maf)["NF1"].to_dict() == {"a": 1, "b": 0, "c": 1}


def test_a_sheet_or_layer_needs_a_file_that_has_them(tmp_path, capsys):
    frame, text, book = VALUES.set_axis(GENES), tmp_path / "a.csv", tmp_path / "b.xlsx"
    frame.to_csv(text)
    frame.to_excel(book, sheet_name="s")
    for reader, option in ((read_omic, "sheet"), (read_omic, "layer"), (read_clinical, "sheet")):
        with pytest.raises(InputError, match=f"`{option}` is only for"):
            reader(text, **{option: "s"})
    assert not main(["check", "--omic", str(text), "--omic", str(book), "--sheet", "s"])
    assert main(["check", "--omic", str(text), "--sheet", "s"])
    assert "--sheet is only for" in capsys.readouterr().err
