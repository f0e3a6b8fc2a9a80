import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from omicsub import InputError, read_omic
from omicsub.cohort.alignment import align
from omicsub.io.inputs import as_tables

SEG = (
    "Sample,Chromosome,Start,End,Num_Probes,Segment_Mean\n"
    "a,chr2,1,1250000,9,0.5\na,chr2,1250001,3000000,9,-0.5\nb,2,2000001,3000000,9,0.25\nb,X,1,5000000,9,1\n"
)


def cells(frame):
    return {sample: row.dropna().to_dict() for sample, row in frame.iterrows()}


def test_segments_are_averaged_in_fixed_bins(write):
    found = read_omic(write(SEG))
    assert cells(found) == {
        "a": {"chr2:1-1000000": 0.5, "chr2:1000001-2000000": -0.25, "chr2:2000001-3000000": -0.5},
        "b": {"chr2:2000001-3000000": 0.25},
    }
    alone = read_omic(write("ID,chrom,loc.start,loc.end,Copy_Number\nc,2,2400000,2500000,4\n"))
    assert cells(alone) == {"c": {"chr2:2000001-3000000": 1}}
    with pytest.raises(InputError, match="row 1 below the header are not a human segment's"):
        read_omic(write(SEG.replace("1,1250000", "1,9e12")))


def test_the_source_and_kind_reach_the_cohort_and_a_stale_kind_does_not(write):
    read = read_omic(write(SEG, "cn.seg"))
    omic = align(as_tables(read)).omics[0]
    assert (omic.source, omic.kind) == ("cn.seg; segments, Segment_Mean in bins of 1 Mb", "continuous")
    assert as_tables(read_omic(write("sample,gene\na,TP53\nb,NF1\n")) * 0.3)["omic1"].kind is None


def test_a_data_frame_of_records_is_read_as_its_file_is(write):
    for frame in (pd.read_csv(write(SEG)), pd.read_csv(write(SEG), index_col=0)):
        np.testing.assert_array_equal(as_tables(frame)["omic1"].values, read_omic(write(SEG)))


def test_a_mafs_status_sequenced_samples_and_trimmed_rows(write):
    maf = (
        "#sequenced_samples: a b c d\nHugo_Symbol,Tumor_Sample_Barcode,Variant_Classification,Mutation_Status,Note\n"
        "NF1,a,Nonsense_Mutation\nNF1,b,Missense_Mutation,LOH,x\nNF1,c,Splice_Site,Wildtype\n"
    )
    assert read_omic(write(maf))["NF1"].to_dict() == {"a": 1, "b": 0, "c": 0, "d": 0}


def test_variants_in_the_sequence_ontologys_terms(write):
    rows = "a,1,NF1,stop_gained;splice_region_variant\nb,1,NF1,synonymous_variant\nc,1,NF1,splice_region_variant\n"
    assert read_omic(write(f"sample,chr,gene,effect\n{rows}"))["NF1"].to_dict() == {"a": 1, "b": 0, "c": 0}


def test_long_tables(write):
    table = "Hugo_Symbol,Entrez_Gene_Id,Sample_Id,Value\nNF1,4763,007,-2\nMYC,4609,007,{}\nMYC,4609,8,2\n"
    assert cells(read_omic(write(table.format(0)))) == {"007": {"NF1": -2, "MYC": 0}, "8": {"MYC": 2}}
    assert cells(read_omic(write(table.format(1))))["8"] == {"NF1": 0, "MYC": 2}
    with pytest.raises(InputError, match="several values for 'MYC' in sample '8'"):
        read_omic(write(table.format(1) + "MYC,4609,8,1\n"))
    with pytest.raises(InputError, match="Call that column 'value'"):
        read_omic(write("sample,gene,tpm,reads\na,NF1,1.5,20\n"))
    with pytest.raises(InputError, match="is not a matrix"):
        read_omic(write("who,what,level\n" + "".join(f"{s},{g},1.5\n" for s in "ab" for g in "xyz")))


def test_a_geo_series_matrix(write):
    top = '!Series_title\t"A, b"\n' + '!Sample_data_row_count\t"2"\t"2"\n' * 400 + "!series_matrix_table_begin\n"
    header, rows, end = '"ID_REF"\t"GSM7"\t"GSM8"\n', '"11"\t0.5\tnull\n"12"\t2\t3\n', "!series_matrix_table_end\n"
    assert cells(read_omic(write(top + header + rows + end))) == {"GSM7": {"11": 0.5, "12": 2}, "GSM8": {"12": 3}}
    with pytest.raises(InputError, match="supplementary files"):
        read_omic(write(top + header + end))
    with pytest.raises(InputError, match="cut short"):
        read_omic(write(top + header + rows))


def test_maxquants_protein_groups(write):
    text = (
        "Protein IDs,Peptides a,Intensity,Intensity a,Intensity b,LFQ intensity a,LFQ intensity b,Reverse,"
        "Potential contaminant\nP1;P2,3,9,4,5,40,0,,\nREV__P3,1,2,1,1,10,10,+,\nP4,1,2,1,1,10,10,,+\nP5,1,2,1,1,7,8,,\n"
    )
    found = read_omic(write(text.replace(",", "\t")))
    assert cells(found) == {"a": {"P1;P2": 40, "P5": 7}, "b": {"P5": 8}}
    assert found.attrs["left_out"] == [("feature", "REV__P3", "a decoy"), ("feature", "P4", "a contaminant")]


def test_gistics_peaks(write):
    text = (
        "Unique Name,Descriptor,q values,Amplitude Threshold,a,b,\nAmplification Peak  1,8q24,0.01,t,2,0,\n"
        "Deletion Peak  1,9p21,0.01,t,0,1,\nDeletion Peak  1 - CN values,9p21,0.01,Actual,0.02,-0.6,\n"
    )
    expected = {"Amplification Peak 1 (8q24)": [2, 0], "Deletion Peak 1 (9p21)": [0, -1]}
    assert read_omic(write(text)).to_dict("list") == expected


@pytest.mark.parametrize("index", [pd.RangeIndex(3), pd.RangeIndex(1, 4)])
def test_a_parquets_first_gene_is_not_its_patients(index, tmp_path):
    pd.DataFrame({"ZZZ3": [5, 9, 7], "NF1": [1, 2, 3], "MYC": 1, "ATM": 1}, index).to_parquet(tmp_path / "a.parquet")
    found = read_omic(tmp_path / "a.parquet")
    assert (found["ZZZ3"].tolist(), found.index.astype(int).tolist()) == ([5, 9, 7], index.tolist())


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("matrix", [np.eye(2), sparse.csr_matrix(np.eye(2))])
def test_layers_and_backed_data(matrix, tmp_path):
    path, names = tmp_path / "a.h5ad", {"obs": pd.DataFrame(index=["a", "b"]), "var": pd.DataFrame(index=["x", "y"])}
    anndata.AnnData(layers={"counts": matrix}, **names).write_h5ad(path)
    assert read_omic(path).loc["a", "x"] == 1
    anndata.AnnData(layers={"counts": matrix, "tpm": matrix * 2}, **names).write_h5ad(path)
    assert read_omic(path, layer="tpm").loc["a", "x"] == 2
    with pytest.raises(InputError, match="set `layer` to one of 'counts', 'tpm'"):
        read_omic(path)
    anndata.AnnData(matrix * 3, **names).write_h5ad(path)
    backed = anndata.read_h5ad(path, backed="r")
    assert as_tables(backed)["omic1"].values.sum() == 6
    backed.file.close()
