"""`newsdesk review`: the workspace against a revision, from what Git tracks."""
