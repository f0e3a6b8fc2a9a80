"""Survival by subtype."""
