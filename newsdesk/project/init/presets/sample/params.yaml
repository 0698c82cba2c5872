corpus:
  source: data/headlines.csv  # model-written and model-labelled
  text: TITLE
  id: TITLE
  label: CATEGORY
  task: classification
  classes: {b: business, t: technology, e: entertainment, m: health}

split:
  valid: 0.1
  test: 0.1
  seed: 0
  group: null
  duplicates: together

vectors:
  source: data/sources/trained.yaml

audit: {}
