"""Look for leaks and wrong labels, and draw the learning curve."""

from newsdesk.escapes import write_sheet
from newsdesk.evaluation.audit.findings import audit, write_findings
from newsdesk.evaluation.charts.overview import draw_learning_curve
from newsdesk.files import write_json
from newsdesk.project.stage import stage
from newsdesk.settings.audit import AuditPlan
from newsdesk.settings.paths import AUDIT, METRICS, PLOTS, SPLIT

with stage(AuditPlan) as plan:
    findings = audit(SPLIT, plan)
    curve = findings.curve
    write_findings(findings, AUDIT)
    write_json(METRICS / "audit.json", findings.counts)
    write_sheet(PLOTS / "learning_curve.csv", ["rows", curve.metric], curve.points.items())
    draw_learning_curve(PLOTS / "learning_curve.png", curve.answer(), curve.metric, curve.points)
    print(f"{findings.summary()}\nThe rows are in {AUDIT / 'rows.csv'}.")
