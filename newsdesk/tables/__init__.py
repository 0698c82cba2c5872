"""From a user's file to rows of text cells."""
