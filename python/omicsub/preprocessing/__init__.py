"""From aligned omics to standardised features, for training and new patients alike."""
