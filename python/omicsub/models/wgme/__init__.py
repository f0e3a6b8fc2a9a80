"""Subtype-WGME: the whole-genome multi-omics encoder."""
