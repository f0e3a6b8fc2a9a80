"""SMMSN: the self-supervised multi-fusion strategy network."""
