import pytest

from omicsub.datasets.genes import gene_symbols, gene_table


@pytest.mark.parametrize(
    ("name", "symbol"),
    [
        ("Esr1", "ESR1"),
        ("ESR1 (2099)", "ESR1"),
        ("2099_ESR1", "ESR1"),
        ("?|2099", "ESR1"),
        ("gex_ESR1.2099", "ESR1"),
        ("ENSG00000091831.24|ESR1", "ESR1"),
        ("ENSG00000002586.20_PAR_Y", "CD99"),
        ("HLA.A", "HLA-A"),
        ("NKX2.1", "NKX2-1"),
        ("C1ORF112", "C1orf112"),
        ("JARID1D|8284", "KDM5D"),
        ("EP300.MUT", "EP300"),
        ("AATK_E63_R", "AATK"),
        ("chr4.2099.7157", None),
        ("chr1_2099", None),
        ("RP11.34P13.7", None),
        ("p38", None),  # an alias of several genes
        ("", None),
    ],
)
def test_a_name_in_any_usual_form_gives_its_gene(name, symbol):
    assert gene_symbols([name]).tolist() == [symbol]


def test_the_table_has_what_ncbi_says_of_known_genes():
    genes = gene_table()
    assert genes.index.is_unique
    known = genes.loc["TP53", ["entrez", "ensembl", "cytoband"]].tolist()
    assert known == ["7157", "ENSG00000141510", "17p13.1"]
    assert genes.loc[["XIST", "DDX3Y", "CD99"], "chromosome"].tolist() == ["X", "Y", "X|Y"]


def test_a_symbol_with_a_dot_is_its_own_gene():
    assert gene_symbols(["CTC-338M12.4", "UC.134"]).tolist() == ["CTC-338M12.4", "UC.134"]
