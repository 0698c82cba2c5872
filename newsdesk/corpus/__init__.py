"""Getting a table: download, read, clean and split."""
