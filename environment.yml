# Development environment: Python and R side by side. `make env` builds it in .conda/.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pytorch-cpu>=2.3
  - beautifulsoup4
  - filelock
  - fonttools
  - jinja2
  - joblib>=1.5
  - lazy-loader
  - lifelines>=0.30.3
  - matplotlib-base>=3.10
  - numpy>=2
  - pandas>=2.2,<3
  - psutil
  - pyarrow
  - python-calamine
  - safetensors
  - scikit-learn>=1.6
  - scipy>=1.15
  - threadpoolctl
  - tqdm>=4.66.3
  - xopen
  # optional extras
  - distributed
  - mudata
  # R
  - r-base=4.5
  - r-cluster
  - r-dplyr
  - r-generics
  - r-ggplot2
  - r-knitr
  - r-matrix
  - r-reticulate>=1.41
  - r-rmarkdown
  - r-survival
  - r-survminer
  - r-withr
  - pandoc
  # the site
  - furo
  - myst-parser
  - sphinx>=8.1
  # tests and tools
  - hypothesis
  - mypy
  - openpyxl
  - pip
  - poetry
  - pytest
  - pytest-xdist
  - r-lintr
  - r-remotes
  - r-roxygen2
  - r-testthat
  - ruff
  - uv
  - pip:
      - gseapy>=1.3.1,<2
      - import-linter
