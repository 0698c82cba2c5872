PYTHON ?= python3
VENV := $(CURDIR)/.venv
export PATH := $(VENV)/bin:$(PATH)
PIP := "$(VENV)/bin/pip" install --quiet --constraint constraints.txt

.PHONY: install demo test bench constraints

install: .venv/installed

demo: install
	test -d demo || newsdesk init demo --preset sample
	cd demo && newsdesk pin > /dev/null && dvc repro
	@cd demo && printf '\n' && newsdesk scores
	@cd demo && git add --all && (git diff --cached --quiet || \
		git -c user.name=demo -c user.email=demo@localhost commit --quiet --message "Run the demo")
	@printf '%s\n' '' 'The charts are in demo/plots. Try next:' '' \
		'  . .venv/bin/activate && cd demo' \
		'  newsdesk predict ngrams "Central bank holds rates as inflation cools"' \
		'  newsdesk explain ngrams "Hackers steal patient records"' \
		'  dvc exp run -S train.lr=0.05' \
		'  dvc metrics diff' \
		'  newsdesk review'

test: .venv/installed-dev
	ruff check . && ruff format --check .
	mypy && lint-imports --no-cache
	"$(VENV)/bin/pytest" --quiet --numprocesses auto --maxprocesses 4 --dist worksteal

bench: .venv/installed-dev
	$(PIP) --editable '.[bench]'
	"$(VENV)/bin/python" -m benchmarks $(SECTIONS)

# Pins what is installed now. Local versions such as +cpu are dropped, so that any build fits.
constraints:
	"$(VENV)/bin/pip" freeze --exclude-editable | sed 's/+.*//' > constraints.txt

.venv/installed: pyproject.toml constraints.txt
	test -d .venv || $(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(PIP) --editable '.[dev,cluster]'
	touch $@
