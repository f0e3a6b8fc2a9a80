"""Delimited text and worksheets, as people save them."""
