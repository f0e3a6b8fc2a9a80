CONDA := $(shell command -v micromamba || command -v mamba || command -v conda)
PREFIX := $(CURDIR)/.conda
VERSION := $(shell sed -n 's/^Version: //p' DESCRIPTION)

# Inside the checkout reticulate would look for Poetry's environment. Debian's library, which has
# MultiAssayExperiment, must come last: its other packages are built for another R.
IN_ENV := PATH="$(PREFIX)/bin:$$PATH" RETICULATE_PYTHON="$(PREFIX)/bin/python" \
	R_LIBS="$(CURDIR)/build/library:$(PREFIX)/lib/R/library:/usr/lib/R/site-library"

# With YIELD=nice, these and `installs` give way to R's build and check.
test-python lint site: IN_ENV += $(YIELD)

.PHONY: env demo test test-python tarball test-r installs lint format docs site benchmark

env: .conda/.built

.conda/.built: environment.yml pyproject.toml
	@test -n "$(CONDA)" || { echo "This needs micromamba, mamba or conda on the PATH." >&2; exit 1; }
	rm -rf .conda
	"$(CONDA)" env create --yes --quiet --prefix "$(PREFIX)" --file environment.yml
	.conda/bin/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

.venv/.built: pyproject.toml
	python3 -m venv .venv
	.venv/bin/pip install --editable .
	touch $@

DEMO_ENV := $(if $(CONDA),.conda,.venv)
demo: $(DEMO_ENV)/.built
	$(DEMO_ENV)/bin/omicsub demo --out results/demo --overwrite

test: test-python test-r

test-python: env
	OMP_NUM_THREADS=1 $(IN_ENV) pytest --numprocesses auto --maxprocesses 4

tarball: env
	rm -rf build/r && mkdir -p build/r/omicsub build/r/no-packages/src/contrib
	touch build/r/no-packages/src/contrib/PACKAGES
	echo 'options(repos = "file://$(CURDIR)/build/r/no-packages")' > build/r/Rprofile
	git ls-files -z --cached --others --exclude-standard | tar --null -cf - -T - | tar -xf - -C build/r/omicsub
	cd build/r && $(IN_ENV) R CMD build omicsub

# Building has run the vignettes, so the check need not run them again.
test-r: tarball
	cd build/r && $(IN_ENV) _R_CHECK_FORCE_SUGGESTS_=$(if $(CI),true,false) R_PROFILE_USER="$(CURDIR)/build/r/Rprofile" \
		R CMD check --no-manual --no-vignettes omicsub_$(VERSION).tar.gz
	grep -E '^\[ FAIL' build/r/omicsub.Rcheck/tests/testthat.Rout | tail -n 1
	! grep -E '^Status: .*(ERROR|WARNING)' build/r/omicsub.Rcheck/00check.log

installs: tarball
	$(YIELD) bash .ci/installs

lint: env
	$(IN_ENV) ruff check .
	$(IN_ENV) ruff format --check .
	$(IN_ENV) mypy
	$(IN_ENV) lint-imports
	$(IN_ENV) poetry check --lock
	$(IN_ENV) Rscript -e 'lints <- lapply(c("R", "tests", "vignettes", "scripts", "inst"), lintr::lint_dir)' \
		-e 'for (found in lints) print(found); quit(status = sum(lengths(lints)) > 0)'

format: env
	$(IN_ENV) ruff format .

docs: env
	$(IN_ENV) Rscript -e 'roxygen2::roxygenise(load_code = "source")'

site: env
	rm -rf build/site build/site-pages
	$(IN_ENV) python docs/site/gather.py build/site-pages
	$(IN_ENV) sphinx-build --quiet --fail-on-warning --conf-dir docs/site --doctree-dir build/site-pages/.doctrees \
		build/site-pages build/site
	@echo "Open build/site/index.html"

benchmark: env
	mkdir -p build/library
	$(IN_ENV) R CMD INSTALL --library=build/library .
	$(IN_ENV) python benchmarks/timings.py $(ONLY)
