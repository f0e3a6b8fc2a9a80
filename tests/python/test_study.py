import gzip

import anndata
import mudata
import numpy as np
import pandas as pd
import pytest

from omicsub import InputError, read_omic, read_study, survival_summary
from omicsub.io.inputs import as_tables

MAF = "Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\n"


def matrix(**samples):
    return "Hugo_Symbol\t" + "\t".join(samples) + "\nNF1\t" + "\t".join(map(str, samples.values())) + "\n"


def meta(alteration, datatype, file):
    return f"genetic_alteration_type: {alteration}\ndatatype: {datatype}\ndata_filename: {file}\n"


def test_the_file_with_most_samples_is_chosen_reported_and_can_be_changed(write, tmp_path):
    write(matrix(a=1), "data_mrna_array.txt")
    write(matrix(a=2, b=2), "data_mrna_seq.txt")
    write(matrix(a=3, b=3, c=3), "data_mrna_seq_zscores.txt")
    write(matrix(a=4), "data_rppa.txt")
    chosen = read_study(tmp_path)[0]["mrna"]
    assert chosen["NF1"].tolist() == [2, 2]
    assert "chosen over 'data_mrna_array.txt', 'data_mrna_seq_zscores.txt'" in chosen.attrs["source"]
    omics, _ = read_study(tmp_path, files={"mrna": "data_mrna_array.txt", "protein": None, "other": "data_rppa.txt"})
    assert {name: omic.loc["a", "NF1"] for name, omic in omics.items()} == {"mrna": 1, "other": 4}


def test_meta_files_say_what_each_file_is(write, tmp_path):
    write(matrix(a=-1.5), "calls.tsv")
    write(meta("COPY_NUMBER_ALTERATION", "DISCRETE", "calls.tsv"), "meta_calls.txt")
    write(matrix(a=0.5), "data_expression.txt")
    write(meta("METHYLATION", "CONTINUOUS", "data_expression.txt"), "meta_methylation.txt")
    write("PATIENT_ID\tAGE\na\t50\n", "people.txt")
    write(meta("CLINICAL", "PATIENT_ATTRIBUTES", "people.txt"), "meta_people.txt")
    omics, clinical = read_study(tmp_path)
    assert (list(omics), omics["cnv"].attrs["kind"], clinical.loc["a", "AGE"]) == (["cnv", "methylation"], "gistic", 50)


def test_all_omics_have_the_same_sample_of_a_patient(write, tmp_path):
    rows = ["007\tm\tMetastasis", "007\tp\tPrimary", "8\tq\tPrimary", "8\tr\tRecurrence", "9\tn\tAdjacent Normal"]
    write("\n".join(["PATIENT_ID\tSAMPLE_ID\tSAMPLE_TYPE", *rows]), "data_clinical_sample.txt")
    write(matrix(m=9, p=1, q=2, n=5), "data_mrna.txt")
    write(matrix(m=1, p=3, r=4), "data_rppa.txt")
    omics, _ = read_study(tmp_path)
    assert [omic["NF1"].to_dict() for omic in omics.values()] == [{"007": 1, "8": 2}, {"007": 3}]
    assert ("sample", "r", "another sample of this patient was kept") in omics["protein"].attrs["left_out"]


def test_the_clinical_table_has_the_columns_of_the_sample_that_was_kept(write, tmp_path):
    rows = ["007\tm\tMetastasis\t0.9", "007\tp\tPrimary\t0.5", "8\tq\tPrimary\t0.6", "8\tr\tRecurrence\t0.7"]
    rows += ["9\tt\tMetastasis\t0.1", "9\ts\tPrimary\t0.8"]
    write("\n".join(["PATIENT_ID\tSAMPLE_ID\tSAMPLE_TYPE\tPURITY", *rows]), "data_clinical_sample.txt")
    write(matrix(m=9, p=1, r=2), "data_mrna.txt")
    assert read_study(tmp_path)[1]["PURITY"].to_dict() == {"007": 0.5, "8": 0.7, "9": 0.8}
    write("PATIENT_ID\tAGE\n8\t50\n007\t60\n10\t70\n", "data_clinical_patient.txt")
    clinical = read_study(tmp_path)[1]
    assert (clinical.index.name, list(clinical)) == ("sample", ["AGE", "SAMPLE_TYPE", "PURITY"])
    expected = [[60, 0.5], [50, 0.7], [np.nan, 0.8], [70, np.nan]]
    np.testing.assert_array_equal(clinical.loc[["007", "8", "9", "10"], ["AGE", "PURITY"]], expected)
    assert read_study(tmp_path, files={"clinical": None})[1] is None


def test_genes_off_a_samples_panel_are_missing(write, tmp_path):
    hits = [("NF1", "a"), ("MYC", "c"), ("ATM", "d")]
    write(MAF + "".join(f"{gene}\t{sample}\tMissense_Mutation\n" for gene, sample in hits), "data_mutations.txt")
    write("SAMPLE_ID\tmutations\na\tSMALL\nb\tSMALL\nc\tBIG\nd\tWXS\ne\tNA\n", "data_gene_panel_matrix.txt")
    write("stable_id: BIG\ngene_list: NF1\tMYC\n", "data_gene_panel_big.txt")
    expected = [[np.nan, np.nan, 1], [np.nan, 1, 0], [1, 0, 0], [np.nan, np.nan, 0]]
    np.testing.assert_array_equal(
        read_study(tmp_path)[0]["mutation"].loc[list("acdb"), ["ATM", "MYC", "NF1"]], expected
    )


@pytest.fixture
def download(write, tmp_path):
    def star(count):
        header = "# gene-model: GENCODE v36\ngene_id\tgene_name\tunstranded\ttpm_unstranded\nN_unmapped\t\t99\t\n"
        return f"{header}ENSG00000141510.18\tTP53\t{count}\t0.5\n"

    counts, variants = "Gene Expression Quantification", "Masked Somatic Mutation"
    files = [
        (star(5), counts, "C1", "C1-01", "Tumor", "Primary"),
        (star(6), counts, "C1", "C1-06", "Normal", "Not Applicable"),
        (star(7), counts, "C2", "C2-01", "Tumor", "Metastatic"),
        (star(8), counts, "C2", "C2-02", "Tumor", "Primary"),
        ("cg00000029\t0.25\ncg00000108\tNA\n", "Methylation Beta Value", "C2", "C2-03", "Tumor", "Primary"),
        (MAF + "NF1\tx\tSplice_Site\n", variants, "C1, C1", "C1-00, C1-01", "Normal, Tumor", "Not Applicable, Primary"),
        ("#version gdc\n" + MAF, variants, "C2, C2", "C2-02, C2-31", "Tumor, Normal", "Primary, Not Applicable"),
    ]
    sheet = "File ID\tFile Name\tData Type\tCase ID\tSample ID\tTissue Type\tTumor Descriptor\n"
    for number, (text, *columns) in enumerate(files):
        name = f"f{number}.maf.gz" if columns[0] == variants else f"f{number}.tsv"
        write(gzip.compress(text.encode()) if name.endswith("gz") else text, f"download/id{number}/{name}")
        sheet += "\t".join([f"id{number}", name, *columns]) + "\n"
    write(sheet, "gdc_sample_sheet.2025-01-01.tsv")
    write("case_submitter_id\tgender\nC1\tmale\n", "clinical.cart/clinical.tsv")
    return tmp_path


def test_a_gdc_download(download):
    omics, clinical = read_study(download)
    assert omics["mrna"].to_dict() == {"ENSG00000141510.18": {"C1": 5, "C2": 8}}
    assert omics["methylation"]["cg00000029"].to_dict() == {"C2": 0.25}
    assert omics["mutation"].to_dict() == {"NF1": {"C1": 1, "C2": 0}}
    assert clinical.loc["C1", "gender"] == "male"
    assert as_tables({"mrna": download})["mrna"].values.tolist() == [[5], [8]]
    with pytest.raises(InputError, match="holds several omics"):
        read_omic(download)


def test_a_gdc_downloads_clinical_table_may_be_compressed_but_must_be_the_only_one(download, write):
    plain = download / "clinical.cart" / "clinical.tsv"
    write(gzip.compress(plain.read_bytes()), "clinical.cart/clinical.tsv.gz")
    plain.unlink()
    assert read_study(download)[1].loc["C1", "gender"] == "male"
    write("case_submitter_id\tgender\nC2\tfemale\n", "another/clinical.tsv")
    with pytest.raises(InputError, match="has 2 files called clinical"):
        read_study(download)
    assert read_study(download, files={"clinical": None})[1] is None


def test_a_gdc_download_of_one_omic_whole_or_not(download):
    for pattern in ("*.gz", "f4.tsv"):
        for file in download.rglob(pattern):
            file.unlink()
    assert read_omic(download).shape == (2, 1)
    (alone := download / "download" / "id0" / "f0.tsv").rename(moved := download / "one.tsv")
    with pytest.raises(InputError, match=f"are not in its folder \\('{alone.name}'"):
        read_omic(download)
    with pytest.raises(InputError, match="give the folder of a GDC download"):
        read_omic(moved)


def test_gdc_copy_number_comes_from_one_workflow(write, tmp_path):
    uuid, sheet = "00000000-0000-0000-0000-00000000000", "File ID\tFile Name\tData Type\tCase ID\tSample ID\n"
    write("GDC_Aliquot\tChromosome\tStart\tEnd\tSegment_Mean\nx\t1\t1\t900\t0.5\n", "s/a.seg.txt")
    write(sheet := sheet + "s\ta.seg.txt\tMasked Copy Number Segment\ta\ta1\n", "gdc_sample_sheet.tsv")
    assert read_omic(tmp_path).to_dict() == {"chr1:1-1000000": {"a": 0.5}}
    for number, (case, caller) in enumerate([("a", "absolute"), ("a", "ascat3"), ("b", "ascat3")]):
        write(f"gene_id\tcopy_number\nENSG1\t{number}\n", name := f"{uuid}{number}.{caller}.tsv")
        sheet += f"{number}\t{name}\tGene Level Copy Number\t{case}\t{case}1\n"
    write(sheet, "gdc_sample_sheet.tsv")
    assert read_omic(tmp_path).to_dict() == {"ENSG1": {"a": 1, "b": 2}}


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")
def test_survival_in_a_modalitys_obs(cohort, tmp_path):
    omics, clinical = cohort
    data = {name: anndata.AnnData(x, obs=clinical[["time", "event"]]) for name, x in omics.items()}
    data["omic1"] = data["omic1"][10:].copy()
    mudata.MuData(data).write(tmp_path / "study.h5mu")
    labels = pd.Series([1, 2] * 30, clinical.index)
    found = survival_summary(labels, read_study(tmp_path / "study.h5mu")[1])
    pd.testing.assert_frame_equal(found, survival_summary(labels, clinical))
