"""The bundled data, and simulated cohorts."""
