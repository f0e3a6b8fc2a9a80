"""The features that define the subtypes."""
