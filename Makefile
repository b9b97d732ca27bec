# `make rollout` and `make test` set up all that they need in .venv.
PYTHON ?= python3
ARGS ?= --seconds 10
SOURCES := pyproject.toml CMakeLists.txt $(shell find cpp data python -type f -not -name '*.pyc')
export ID

.PHONY: rollout test lint native clean

rollout: .venv/nardy
	@.venv/bin/nardy rollout $${ID:+"$$ID"} $(ARGS)

test: .venv/extras .venv/nardy
	.venv/bin/pytest

lint: .venv/extras .venv/nardy .venv/tools
	PATH="$(CURDIR)/.venv/bin:$$PATH" bash .ci/lint

native: .venv/extras .venv/nardy .venv/tools
	PATH="$(CURDIR)/.venv/bin:$$PATH" bash .ci/native

clean:
	rm -rf .venv build

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/nardy: $(SOURCES) | .venv/pyvenv.cfg
	.venv/bin/pip install --quiet .
	@touch $@

.venv/extras: pyproject.toml | .venv/pyvenv.cfg
	.venv/bin/pip install --quiet '.[test]'
	@touch $@ .venv/nardy

.venv/tools: .ci/tools.txt | .venv/pyvenv.cfg
	.venv/bin/pip install --quiet -r .ci/tools.txt
	@touch $@
