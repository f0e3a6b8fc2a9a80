"""The estimators. Nothing here sees survival or labels."""
