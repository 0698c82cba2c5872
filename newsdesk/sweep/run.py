"""`newsdesk sweep`, from params.yaml to the line that reproduces the winner."""

import os
import shlex
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from newsdesk.errors import NewsdeskError, did_you_mean
from newsdesk.progress import progress
from newsdesk.settings import rules
from newsdesk.settings.documents import read_yaml
from newsdesk.settings.params import Params, check_params
from newsdesk.settings.paths import FEATURES, PARAMS
from newsdesk.settings.pin import check_pin
from newsdesk.settings.training import Variant
from newsdesk.sweep.command import as_yaml, exp_run
from newsdesk.sweep.refresh import current_data
from newsdesk.sweep.search import Plan, search
from newsdesk.sweep.space import Space, default_dimensions
from newsdesk.sweep.state import SWEEPS, State, open_state, state_key
from newsdesk.sweep.summary import Summary
from newsdesk.sweep.trial import Job, Trial, ranked, run_trial
from newsdesk.sweep.workers import Workers, local_workers
from newsdesk.training.data import Data, features_checksum

OpenWorkers = Callable[[Data], AbstractContextManager[Workers]]


def sweep(
    root: Path,
    name: str,
    trials: int,
    cluster: str | None = None,
    jobs: int | None = None,
    seed: int = 0,
) -> str:
    """Returns the report, whose last line is the command that reproduces the winner."""
    check_pin(root)
    document = read_yaml(root / PARAMS)
    params = check_params(document)
    if name not in params.models:
        hint = did_you_mean(name, params.models) or f" It has: {', '.join(params.models)}."
        raise NewsdeskError(f"params.yaml has no variant {name}.{hint}")
    variant, open_workers = params.models[name], _workers_at(cluster, jobs)

    data = current_data(root, variant.features)
    dimensions = params.sweep.get(name) or default_dimensions(variant, len(data.train.targets))
    plan = Plan(Space(variant, dimensions), trials, seed, partial(_conflict, params, name))
    key = state_key(plan, data, features_checksum(root / FEATURES / variant.features))
    with open_state(root / SWEEPS, name, key, params.models) as state:
        with open_workers(data) as workers:
            summary = Summary(
                name, plan.space, data.task, _follow(name, plan, data, workers, state)
            )
        table, chart = state.folder.parent / "trials.csv", state.folder.parent / "chart.png"
        summary.write_trials(table)
        if not ranked(summary.trials, data.task.objective.key):
            raise NewsdeskError(
                f"No trial of {name} finished ({summary.tally()}). The first one ended with: "
                + summary.trials[0].outcome.reason
            )
        summary.draw(chart)

    used_up = " The space has no other settings." if len(summary.trials) < trials else ""
    return "\n\n".join(
        [
            f"Trials of {name}: {summary.tally()}.{used_up}",
            summary.table(),
            f"Chart: {os.path.relpath(chart)}\nAll trials: {os.path.relpath(table)}",
            _verdict(summary, data, document["models"][name], root),
        ]
    )


def _workers_at(address: str | None, jobs: int | None) -> OpenWorkers:
    if address is None:
        return partial(local_workers, jobs=jobs)
    if jobs:
        raise NewsdeskError(
            "--jobs is for local trials. A cluster runs one on each of its threads."
        )
    from newsdesk.sweep.cluster import cluster_workers

    return partial(cluster_workers, address)


def _conflict(params: Params, name: str, settings: Variant) -> str | None:
    return next(rules.conflicts(replace(params, models=params.models | {name: settings})), None)


def _follow(name: str, plan: Plan, data: Data, workers: Workers, state: State) -> list[Trial]:
    """Search, while saving each trial and showing progress."""
    ended = [trial for trial in state.trials() if trial.number < plan.trials]
    if ended:
        print(f"Resuming {name} with {len(ended)} of {plan.trials} trials done.", file=sys.stderr)
    else:
        searched = ", ".join(plan.space.dimensions)
        print(f"Sweeping {name} over {searched}, {workers.slots} at a time.", file=sys.stderr)

    with progress(f"sweeping {name}", plan.trials) as report:

        def keep(trial: Trial) -> None:
            state.save(trial)
            ended.append(trial)
            remark = f"{len(ended)}/{plan.trials} trials"
            if best := ranked(ended, metric := data.task.objective.key):
                remark += f", best valid {metric} {best[0].outcome.scores[metric]:.4g}"
            report(len(ended), remark)

        try:
            return search(plan, data, workers, list(ended), keep)
        except KeyboardInterrupt:
            print(f"\nKept {len(ended)} trials. Run the same command to resume.", file=sys.stderr)
            raise


def _verdict(summary: Summary, data: Data, written: dict[str, Any], root: Path) -> str:
    winner = ranked(summary.trials, data.task.objective.key)[0]
    who = f"Trial {winner.number + 1}" if winner.number else f"{summary.name} as it stands"
    text = f"{who} is the best, with {summary.describe(winner.outcome.scores)}."
    if winner.outcome.remote:  # another processor may round differently, and DVC will run here
        here = run_trial(data, Job(summary.space.settings(winner.point)))
        if not here.scores:
            text += f" On this machine it fails: {here.reason}"
        elif here.scores != winner.outcome.scores:
            text += f" On this machine it has {summary.describe(here.scores)}."

    changes = summary.space.changes(winner.point)
    where = "" if root.samefile(Path()) else f" in {shlex.quote(str(root))}"
    if line := exp_run(summary.name, changes, written):
        return f"{text} To reproduce it, run{where}:\n{line}"
    return (
        f"{text} DVC's -S cannot spell this change, so set these keys in params.yaml:\n\n"
        f"{as_yaml(summary.name, changes)}\n\nThen run{where}:\ndvc exp run"
    )
