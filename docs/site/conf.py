"""Sphinx's settings. `make site` gathers the pages, with `gather.py`, and builds them."""

import omicsub

project, release = "omicsub", omicsub.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
default_role = "code"
autodoc_typehints = "none"  # the docstrings give the types in words
napoleon_use_ivar = True
strip_signature_backslash = True  # without it, `labels_` loses its underscore
smartquotes = False
napoleon_use_rtype = False
myst_enable_extensions = ["html_image"]
myst_heading_anchors = 3
html_theme = "furo"
html_show_copyright = False
html_show_sourcelink = False
