"""Time an epoch for each engine, device and batch size."""

from newsdesk.escapes import write_sheet
from newsdesk.evaluation.charts.timings import draw_benchmark
from newsdesk.project.stage import stage
from newsdesk.settings.benchmark import BenchmarkPlan
from newsdesk.settings.paths import PLOTS
from newsdesk.training.data import training_data
from newsdesk.training.timing import Timing, engines_to_time, time_epochs

with stage(BenchmarkPlan) as plan:
    engines, remark = engines_to_time(plan.settings)
    print(remark)
    task, featurizer, rows, _ = training_data(plan.settings.features)
    timings = list(time_epochs(plan, engines, task, featurizer, rows))
    write_sheet(PLOTS / "benchmark.csv", Timing._fields, timings)
    draw_benchmark(PLOTS / "benchmark.png", timings)
