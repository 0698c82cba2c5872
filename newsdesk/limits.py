"""Input past these limits is refused. docs/limits.md states them for users."""

TABLE_BYTES = 4 * 2**30  # a table, once unpacked
COLUMNS = 20_000
TEXT_CHARACTERS = 10_000_000  # one cell
CLASSES = 10_000
POOL_ROWS = 100_000  # past it, the pool is a sample
SHEET_ROWS = 2_000  # that `suggest` chooses at once
VECTOR_WORDS = 20_000_000
VECTOR_DIMENSIONS = 8_192
WORD_BYTES = 10_000  # one word in a vectors file
DOWNLOAD_BYTES = 64 * 2**30
WEIGHTS = 2**30  # in one model
REQUEST_BYTES = 4 * 2**20  # the body of a request to the server
REQUEST_ROWS = 1_000
REQUEST_SECONDS = 30  # for a body to arrive
TRAIN_SCORES = 2**23  # rows times outputs. Past it, train is scored on evenly spaced rows
