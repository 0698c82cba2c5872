import math
from concurrent.futures import CancelledError
from dataclasses import replace
from threading import Event

import pytest

from newsdesk.settings.sweep import Range
from newsdesk.settings.training import Variant
from newsdesk.sweep.pruning import limits
from newsdesk.sweep.space import Space, default_dimensions
from newsdesk.sweep.summary import Summary
from newsdesk.sweep.trial import Job, Outcome, Trial, ranked, run_trial
from newsdesk.training.engines import choose
from newsdesk.training.start import initial_network


def test_the_first_trial_scores_what_the_pipeline_did(tickets, unbroken):
    assert unbroken[0].outcome.scores.items() <= tickets.metrics("ngrams")["valid"].items()
    assert "loss" in unbroken[0].outcome.scores


def test_the_result_does_not_depend_on_the_number_of_threads(search_locally, unbroken):
    assert search_locally(jobs=5) == unbroken


def test_another_seed_tries_other_settings(search_locally, unbroken):
    assert search_locally(trials=2, seed=1)[1].point != unbroken[1].point


def test_a_resumed_search_runs_only_what_is_missing_and_ends_the_same(search_locally, unbroken):
    missing, ran = [24, 27, *range(30, 40)], []
    kept = [trial for trial in unbroken if trial.number not in missing]
    assert search_locally(kept=kept, on_trial=ran.append) == unbroken
    assert sorted(trial.number for trial in ran) == missing


def test_a_small_space_is_tried_once_through(search_locally, variant):
    space = Space(variant, {"epochs": (1, 2, variant.epochs), "bias": (True, False)})
    tried = [tuple(space.values(each.point).values()) for each in search_locally(space=space)]
    assert sorted(tried) == [(n, bias) for n in (1, 2, variant.epochs) for bias in (False, True)]


def test_values_are_short_whole_where_they_must_be_and_in_range(
    search_locally, variant, data, tmp_path
):
    ranges = {"lr": Range(0.012345, 0.0124), "epochs": Range(1, 3), "patience": Range(1, 9, True)}
    space = Space(variant, ranges)
    trials = search_locally(space=space, trials=14)
    tried = [space.settings(trial.point) for trial in trials]
    assert tried[0] == variant  # which lies outside the space
    assert {each.lr for each in tried[1:]} == {0.012345, 0.0124}
    assert {repr(each.epochs) for each in tried[1:]} <= {"1", "2", "3"}
    Summary("$x$", space, data.task, trials).draw(tmp_path / "chart.png")
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")


def test_a_trial_that_diverges_or_cannot_run_does_not_end_the_search(search_locally, variant):
    losses = ("cross_entropy", "binary_cross_entropy")  # the second is not for four classes
    space = Space(variant, {"lr": (variant.lr, 1e9), "loss": losses})
    statuses = {
        tuple(space.values(trial.point).values()): trial.outcome.status
        for trial in search_locally(space=space)
    }
    assert statuses[variant.lr, "cross_entropy"] == "complete"
    assert statuses[1e9, "cross_entropy"] == "diverged"
    assert statuses[variant.lr, "binary_cross_entropy"] == "invalid"


def test_no_pruned_trial_would_have_won(search_locally, variant, data):
    space = Space(variant, {"lr": Range(0.001, 2.0, log=True), "weight_decay": (0.0, 0.1)})
    trials = search_locally(space=space)
    pruned = [trial for trial in trials if trial.outcome.status == "pruned"]
    assert pruned
    for trial in pruned:
        assert len(trial.outcome.errors) < variant.epochs
        in_full = run_trial(data, Job(space.settings(trial.point)))
        assert in_full.scores["loss"] > ranked(trials, "loss")[0].outcome.scores["loss"]


def test_a_trial_is_held_only_to_trials_with_its_kind_of_schedule(variant, data):
    schedules = ("constant", "linear")
    space = Space(replace(variant, epochs=4), {"schedule": schedules})
    outcome = Outcome("complete", (0.5, 0.4, 0.2, 0.1), {"loss": 1.0})
    earlier = [Trial(number, {"schedule": 1}, outcome) for number in range(3)]
    assert limits(space.settings({"schedule": 0}), earlier, space, data) == ()

    longer = replace(variant, epochs=8, schedule="cosine")
    bars = [e + math.sqrt(e * (1 - e) / len(data.valid.targets)) for e in (0.4, 0.4, 0.2, 0.2)]
    assert limits(longer, earlier, space, data) == pytest.approx([math.inf] * 3 + bars)


def test_a_running_trial_stops_when_told_to(variant, data):
    stop = Event()
    stop.set()
    with pytest.raises(CancelledError):
        run_trial(data, Job(replace(variant, epochs=1_000_000)), stop)


@pytest.mark.parametrize("own", [{}, {"hidden": (1, 64), "epochs": 1}, {"weight_decay": 0.0123}])
def test_the_default_space_holds_the_variant_and_suits_the_fused_engine(own, data):
    variant = Variant(features="any", **own)
    space = Space(variant, default_dimensions(variant, 10_000))
    assert space.settings(space.origin()) == variant
    far = space.settings(
        {
            key: each.high if isinstance(each, Range) else len(each) - 1
            for key, each in space.dimensions.items()
        }
    )
    assert choose(initial_network(data.task, 0, 300, far).shape, 10_000, far) == ("fused", "cpu")
