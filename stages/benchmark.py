"""Time an epoch for each engine, device and batch size."""

from newsdesk.escapes import write_sheet
from newsdesk.evaluation.charts.timings import draw_benchmark
from newsdesk.project.stage import stage
from newsdesk.settings.benchmark import BenchmarkPlan
from newsdesk.settings.paths import FEATURES, PLOTS
from newsdesk.training.data import load_data
from newsdesk.training.timing import Timing, engines_to_time, time_epochs

with stage(BenchmarkPlan) as plan:
    engines, remark = engines_to_time(plan.settings)
    print(remark)
    timings = list(time_epochs(plan, engines, load_data(FEATURES / plan.settings.features)))
    write_sheet(PLOTS / "benchmark.csv", Timing._fields, timings)
    draw_benchmark(PLOTS / "benchmark.png", timings)
