"""What needs refits, or a model and a second cohort."""
