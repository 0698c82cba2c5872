"""Look for leaks and wrong labels, and draw the learning curve."""

from newsdesk.escapes import write_sheet
from newsdesk.evaluation.audit.findings import audit, write_findings
from newsdesk.evaluation.charts.overview import draw_learning_curve
from newsdesk.features.embeddings import Embedded
from newsdesk.files import write_json
from newsdesk.project.stage import stage
from newsdesk.records import load_record
from newsdesk.settings.audit import AuditPlan
from newsdesk.settings.paths import AUDIT, EMBEDDED, METRICS, PLOTS, SPLIT

with stage(AuditPlan) as plan:
    findings = audit(SPLIT, plan, load_record(EMBEDDED, Embedded) if plan.has_embeddings else None)
    curve = findings.curve
    write_findings(findings, AUDIT)
    write_json(METRICS / "audit.json", findings.counts)
    write_sheet(PLOTS / "learning_curve.csv", ["rows", curve.metric], curve.points.items())
    picture = PLOTS / "learning_curve.png"
    draw_learning_curve(picture, curve.answer(), curve.metric, curve.points, curve.forecast)
    print(f"{findings.summary()}\nThe rows are in {AUDIT / 'rows.csv'}.")
    if len(findings.sheet):
        print("To correct labels: newsdesk suggest --suspects")
