"""Reading files, matching patients and preprocessing."""
