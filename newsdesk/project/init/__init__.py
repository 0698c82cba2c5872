"""Making a project, from a preset or from a table of the user's own."""
