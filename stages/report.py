"""Compare the variants in one table and one chart."""

from newsdesk.workflows.report import forget_others, read_report, write_report
from newsdesk.workflows.stage import stage

with stage(tuple[str, ...]) as variants:
    forget_others(variants)
    report = read_report(variants)
    write_report(report)
    print(report)
