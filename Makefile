# `make` alone lists the targets. docs/development.md explains the variables.

PYTHON ?= python3
WORKERS ?= auto
COVERAGE ?=
PYTEST_ARGS ?=
BENCHMARKS ?= tests/bench

REGISTRY ?= localhost
TAG ?= $(shell sed -n 's/^version = "\(.*\)"/\1/p' pyproject.toml)
IMAGES ?= controller python312 python313 python314 nodejs20 nodejs22 nodejs24 nodejs26
CONTAINER_TOOL ?= $(firstword $(shell command -v docker; command -v podman; command -v buildah) docker)
BUILD_ARGS ?=

BIN := .venv/bin
ESLINT := tests/runtimes/eslint
image = $(REGISTRY)/gitfn-$(1):$(TAG)
PYTEST = $(BIN)/pytest --durations 25
IN_PARALLEL = --numprocesses $(WORKERS) --dist loadfile --no-loadscope-reorder

# The tests start Python hundreds of times, and each would compile its modules anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help demo test test-fast lint format crds e2e e2e-languages bench images push clean

help:
	@sed -n 's/^\([a-z0-9-]*\):.*## \(.*\)/make \1|\2/p' Makefile | awk -F'|' '{printf "%-20s%s\n", $$1, $$2}'

demo: .venv/with-gitfn ## Serve a sample repository, with no cluster
	@test -d .demo || $(BIN)/gitfn init .demo >/dev/null
	@echo "Call it:    curl http://127.0.0.1:8080/demo"
	@echo "Change it:  edit .demo/handler.py, then git -C .demo commit -am 'Say something else'"
	@echo
	@$(BIN)/gitfn run -f .demo/function.yaml

test: .venv/with-test ## Run every test that needs no pod
	$(PYTEST) $(IN_PARALLEL) $(if $(COVERAGE),--cov --cov-report term --cov-report html) $(PYTEST_ARGS)

test-fast: .venv/with-test ## Run the tests that start no server
	$(BIN)/pytest --fast $(IN_PARALLEL) $(PYTEST_ARGS)

lint: .venv/with-lint .venv/with-test ## Check style, types, imports and the chart
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm ci --silent --prefix $(ESLINT)
	$(ESLINT)/node_modules/.bin/eslint --config $(ESLINT)/eslint.config.mjs reconciler/runtimes/nodejs reconciler/runtimes/install reconciler/ui fixtures
	helm=$$($(BIN)/python -m tests.servers.programs helm) && "$$helm" lint --strict chart

format: .venv/with-lint ## Fix what the linter and the formatter can
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

crds: .venv/with-gitfn ## Generate the chart's CRDs from the models
	$(BIN)/python -m reconciler.api.crd chart/templates/crds

e2e: .venv/with-test ## Build the images, install the chart and test real pods
	tests/e2e/run $(PYTEST) --numprocesses 4 --maxschedchunk 1 $(or $(PYTEST_ARGS),tests/e2e)

e2e-languages: export E2E_BASES := languages
e2e-languages: export E2E_RELEASE :=
e2e-languages: export E2E_IMAGES ?= controller python312 python312-all nodejs22 nodejs22-hanadb nodejs22-all \
  ruby-builder ruby dotnet-builder dotnet
e2e-languages: .venv/with-test ## The same for Ruby, .NET and the variants, whose images are heavy
	$(BIN)/python -m tests.servers.programs ruby dotnet >/dev/null
	$(MAKE) e2e PYTEST_ARGS='$(or $(PYTEST_ARGS),tests/e2e/languages)'

BENCH = $(BIN)/pytest -o 'python_files=bench_*.py' -o timeout=7200 $(PYTEST_ARGS)
bench: export E2E_RELEASE :=
bench: .venv/with-test .venv/with-bench ## Measure, first without pods and then with them
	@$(BIN)/python -m tests.bench.pods.packages
	@status=0; \
	case "$(BENCHMARKS)" in tests/bench/pods*) ;; \
	  *) $(BENCH) --ignore tests/bench/pods $(BENCHMARKS) || status=1 ;; esac; \
	case "$(BENCHMARKS)" in \
	  tests/bench) tests/e2e/run $(BENCH) tests/bench/pods || status=1 ;; \
	  tests/bench/pods*) tests/e2e/run $(BENCH) $(BENCHMARKS) || status=1 ;; esac; \
	exit $$status

clean: ## Remove what the other targets made in this folder
	rm -rf .venv .demo .coverage htmlcov images.yaml

# ---- the virtual environment ----

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("gitfn needs Python 3.11 or later: make PYTHON=...")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

PIP_INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.venv/with-gitfn: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing gitfn into .venv"
	@$(PIP_INSTALL) --editable .
	@touch $@

.venv/with-%: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing gitfn and its $* tools into .venv"
	@$(PIP_INSTALL) --editable '.[$*]'
	@touch $@ .venv/with-gitfn

# ---- images ----

SOURCE_controller := .
$(foreach minor,12 13 14,$(eval \
  SOURCE_python3$(minor) := --build-arg BASE_IMAGE=python:3.$(minor)-slim reconciler/runtimes/python))
$(foreach major,20 22 24 26,$(eval \
  SOURCE_nodejs$(major) := --build-arg BASE_IMAGE=node:$(major)-slim reconciler/runtimes/nodejs))
# For the included Environments, and built only when IMAGES names them.
ENVIRONMENTS := fixtures/environments
$(foreach name,dotnet go ruby,$(eval SOURCE_$(name) := --target runtime $(ENVIRONMENTS)/$(name)) \
  $(eval SOURCE_$(name)-builder := --target builder $(ENVIRONMENTS)/$(name)))
$(foreach base,nodejs22 python312,$(eval from := --build-arg BASE_IMAGE=$(call image,$(base))) \
  $(eval image-$(base)-hanadb image-$(base)-all: $(filter image-$(base),$(IMAGES:%=image-%))) \
  $(eval SOURCE_$(base)-hanadb := $(from) $(ENVIRONMENTS)/$(base)-hanadb) \
  $(eval SOURCE_$(base)-all := $(from) --file $(ENVIRONMENTS)/$(base)-all/Dockerfile $(ENVIRONMENTS)))

images: $(IMAGES:%=image-%) ## Build the images, named REGISTRY/gitfn-NAME:TAG

image-%:
	$(if $(SOURCE_$*),,$(error There is no image called $*))
	$(CONTAINER_TOOL) build --tag $(call image,$*) $(BUILD_ARGS) $(SOURCE_$*)

push: $(if $(filter images,$(MAKECMDGOALS)),images) ## Push them, and name them in images.yaml for Helm
	$(if $(filter localhost,$(REGISTRY)),$(error Say where to push: make images push REGISTRY=registry.example.com/team))
	$(foreach name,$(IMAGES),$(CONTAINER_TOOL) push $(call image,$(name)) &&) true
	@kept=$$(test ! -f images.yaml || sed -e 1d $(IMAGES:%=-e '/^  %:/d') images.yaml); \
	printf '%s\n' images: $(foreach name,$(IMAGES),'  $(name): $(call image,$(name))') $${kept:+"$$kept"} >images.yaml
	@echo "Next: helm upgrade --install gitfn chart --namespace gitfn-system --create-namespace --values images.yaml"
