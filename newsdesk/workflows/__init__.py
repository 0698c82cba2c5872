"""What users do with the rest: projects, stages, the estimator, review and sweeps."""
