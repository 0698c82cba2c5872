"""Compare the variants in one table and one chart."""

from newsdesk.project.leaderboard import forget_others, read_report, write_report
from newsdesk.project.stage import stage

with stage(tuple[str, ...]) as variants:
    forget_others(variants)
    report = read_report(variants)
    write_report(report)
    print(report)
