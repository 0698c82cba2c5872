"""Compare the variants in one table and one chart."""

from newsdesk.project.leaderboard import forget_others, read_leaderboard, write_leaderboard
from newsdesk.project.stage import stage
from newsdesk.settings.report import ReportPlan

with stage(ReportPlan) as plan:
    forget_others(plan.variants)
    board = read_leaderboard(plan)
    write_leaderboard(board)
    print(board)
