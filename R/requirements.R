# The same as in pyproject.toml, which a test checks.
python_requirements <- c(
  "beautifulsoup4>=4.10", "filelock>=3.13", "fonttools>=4.22", "gseapy>=1.3.1,<2", "jinja2>=3.1",
  "joblib>=1.5", "lazy-loader>=0.4", "lifelines>=0.30.3", "matplotlib>=3.10", "numpy>=2.0", "pandas>=2.2",
  "psutil>=5.9", "pyarrow>=16", "python-calamine>=0.3", "safetensors>=0.4", "scikit-learn>=1.6", "scipy>=1.15",
  "threadpoolctl>=3.5", "torch>=2.3", "tqdm>=4.66.3", "xopen>=2.0"
)
