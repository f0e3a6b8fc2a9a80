"""Write the bundled gene table from the database in Bioconductor's org.Hs.eg.db (Debian's r-bioc-org.hs.eg.db).

python scripts/make_gene_table.py /usr/lib/R/site-library/org.Hs.eg.db/extdata/org.Hs.eg.sqlite
"""

import sqlite3
import sys
from contextlib import closing

import pandas as pd

from omicsub.datasets.genes import GENE_TABLE

GENES = """
    SELECT _id, symbol, CAST(gene_id AS INTEGER) AS entrez, gene_type
    FROM genes JOIN gene_info USING (_id) JOIN genetype USING (_id)
    WHERE gene_type != 'biological-region'"""
LISTS = {
    "aliases": "SELECT _id, alias_symbol FROM alias JOIN gene_info USING (_id) WHERE alias_symbol != symbol",
    "ensembl": "SELECT _id, ensembl_id FROM ensembl",
    "chromosome": "SELECT _id, chromosome FROM chromosomes WHERE chromosome != 'Un'",
    "cytoband": "SELECT _id, cytogenetic_location FROM cytogenetic_locations",
}


def gene_table(database: sqlite3.Connection) -> pd.DataFrame:
    genes = pd.read_sql(GENES, database, index_col="_id")
    for column, query in LISTS.items():
        values = pd.read_sql(query, database, index_col="_id").squeeze(axis=1)
        genes[column] = values.groupby("_id").agg(lambda own: "|".join(sorted(set(own))))
    # Predicted loci that Ensembl does not know are a third of the database, and are in hardly any omic.
    genes = genes[genes["ensembl"].notna() | ~genes["symbol"].str.fullmatch(r"LOC\d+")]
    genes = genes.sort_values("entrez").drop_duplicates("symbol")
    return genes[["symbol", "aliases", "entrez", "ensembl", "chromosome", "cytoband"]]


if __name__ == "__main__":
    with closing(sqlite3.connect(f"file:{sys.argv[1]}?mode=ro", uri=True)) as connection:
        gene_table(connection).to_csv(GENE_TABLE, sep="\t", index=False, compression={"method": "gzip", "mtime": 0})
