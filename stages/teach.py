"""Have the encoder answer the pool, for the feature sets that need a teacher."""

from newsdesk import files
from newsdesk.project.stage import stage
from newsdesk.settings.paths import TEACHER
from newsdesk.settings.sources import TeachPlan

with stage(TeachPlan) as plan:
    files.write_text(TEACHER / ".keep", "Nothing is taught.\n")  # unless a lesson replaces it
    if plan.has_student:
        from newsdesk.project.teach import teach_pool

        print(teach_pool(plan))
