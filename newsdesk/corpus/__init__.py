"""From a table to labelled rows, each in its part."""
