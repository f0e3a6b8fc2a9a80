"""Survival endpoints, clinical variables and subtype labels."""
