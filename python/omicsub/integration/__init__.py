"""Cross-omic weights, PCA, the fused graph and its spectral clustering. Nothing here imports torch."""
