"""Whether two revisions of a variant really differ, from their predictions alone."""
