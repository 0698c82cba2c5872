# Reproduces the pipeline, and puts the change in metrics and newsdesk's review in the job summary.
# A pull request fails if it makes a variant clearly worse. A push to main fills the caches.
name: review

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: review-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      # A pull request is checked out as a merge, whose first parent is the base branch.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: |
            newsdesk.lock
            constraints.txt

      - name: Install
        run: |
          pins=()
          if [ -f constraints.txt ]; then pins=(-c constraints.txt); fi
          # The CPU build spares 3 GB of CUDA. What it needs comes from PyPI, just below.
          pip install "${pins[@]}" --no-deps torch --index-url https://download.pytorch.org/whl/cpu
          if [ -f newsdesk.lock ]; then
            pip install "${pins[@]}" -r newsdesk.lock
          else
            pip install -c constraints.txt -e .
          fi

      - name: Cache the downloads
        uses: actions/cache@v4
        with:
          path: ${{ runner.temp }}/newsdesk
          key: downloads-${{ hashFiles('data/sources/*.yaml') }}
          restore-keys: downloads-

      - name: Cache DVC's outputs
        uses: actions/cache@v4
        with:
          path: .dvc/cache
          key: dvc-${{ hashFiles('dvc.lock', 'params.yaml', 'data/*.dvc') }}
          restore-keys: dvc-

      - name: Pull
        env:
          # The remote's credentials, as `dvc remote modify --local` writes them.
          CONFIG_LOCAL: ${{ secrets.DVC_CONFIG_LOCAL }}
        run: |
          if [ -n "$CONFIG_LOCAL" ]; then
            trap 'rm -f .dvc/config.local' EXIT
            printf '%s\n' "$CONFIG_LOCAL" > .dvc/config.local
          fi
          if remote=$(dvc remote default); then
            url=$(dvc config "remote.$remote.url")
            case "$url" in
              s3://* | gs://* | azure://* | ssh://* | gdrive://* | oss://*) pip install "dvc[${url%%:*}]" ;;
              webdav://* | webdavs://*) pip install "dvc[webdav]" ;;
            esac
            dvc pull --allow-missing
          else
            echo "There is no DVC remote, so the pipeline starts from its sources."
          fi

      - name: Reproduce
        env:
          NEWSDESK_CACHE: ${{ runner.temp }}/newsdesk
          HF_HUB_CACHE: ${{ runner.temp }}/newsdesk/hub
        run: dvc repro

      # Anyone who can see the repository can read the summary. It shows the text of rows only
      # if the repository variable NEWSDESK_SHOW_TEXT is true.
      - name: Review
        env:
          EVENT: ${{ github.event_name }}
          NEW_SPLIT: ${{ contains(github.event.pull_request.labels.*.name, 'new-split') }}
          SHOW_TEXT: ${{ vars.NEWSDESK_SHOW_TEXT }}
        run: |
          base=$(git rev-parse --verify --quiet --short HEAD^ || echo HEAD)
          options=(--format markdown)
          if [ "$SHOW_TEXT" != true ]; then options+=(--no-text); fi
          if [ "$EVENT" = pull_request ]; then options+=(--fail-on-regression); fi
          if [ "$NEW_SPLIT" = true ]; then options+=(--accept-new-split); fi
          status=0
          newsdesk review "$base" "${options[@]}" >> "$GITHUB_STEP_SUMMARY" || status=$?
          {
            printf '\n## dvc metrics diff\n\n'
            # An indented block has no fence that a name could close.
            dvc metrics diff "$base" | tr -d '\000-\011\013-\037\177' | sed 's/^/    /'
          } >> "$GITHUB_STEP_SUMMARY"
          exit "$status"
