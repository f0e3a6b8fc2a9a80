"""Sample ids, and the alignment of omics by patient."""
