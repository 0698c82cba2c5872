# `configure` gives each stage a file in data/settings with its own settings and a hash of the code
# that it imports. So a stage re-runs when those or its data change, and at no other time.
# A foreach stage learns its item from DVC_STAGE, which keeps names away from the shell.
stages:
  configure:
    cmd: python -m stages.configure
    deps: [stages, "${library}"]
    params:
      - params.yaml:
    outs:
      - data/settings
      - data/.configured: {cache: false}  # a fresh clone lacks it, so this runs and sets it up
      - data/embeddings/.keep  # so that stages can depend on these folders, however empty
      - data/labels/.keep

  download_corpus:
    cmd: python -m stages.download_corpus
    deps: [data/settings/download_corpus.json, "${corpus.source}"]
    outs:
      - data/download/corpus: {persist: true}  # so it never comes from the run cache

  split:
    cmd: python -m stages.split
    deps: [data/settings/split.json, data/download/corpus, data/labels]
    outs:
      - data/split
      - split.lock: {cache: false, persist: true}  # it is read too, so that rows keep their parts

  # With `vectors: {}` or `encoder: {}` in params.yaml, the stages that loop over them do not exist.
  download_vectors:
    foreach: ${vectors}
    do:
      cmd: python -m stages.download_vectors
      deps: [data/settings/download_vectors.json, "${item}"]
      outs: [data/download/vectors.json]

  vectors:
    foreach: ${vectors}
    do:
      cmd: python -m stages.vectors
      deps: [data/settings/vectors.json, data/download/vectors.json, "${item}"]
      outs: [data/vectors]

  embed:
    foreach: ${encoder}
    do:
      cmd: python -m stages.embed
      deps: [data/settings/embed.json, data/split, "${item}"]
      outs: [data/embeddings/embeddings.safetensors]

  teach:
    foreach: ${encoder}
    do:
      cmd: python -m stages.teach
      deps: [data/settings/teach.json, data/split, data/embeddings/embeddings.safetensors]
      outs: [data/teacher]

  featurize:
    foreach: ${features}
    do:
      cmd: python -m stages.featurize
      deps:
        - data/settings/featurize/${key}.json
        - data/split/train.csv
        - data/split/valid.csv
        - data/split/test.csv
        - data/split/targets.safetensors
        - data/${item.needs}
      outs:
        - data/features/${key}

  train:
    foreach: ${models}
    do:
      cmd: python -m stages.train
      deps:
        - data/settings/train/${key}.json
        - data/features/${item.features}
      outs:  # one by one, since evaluate adds a file to the folder
        - data/models/${key}/model.json
        - data/models/${key}/model.safetensors
        - data/models/${key}/held_out.safetensors
        - data/models/${key}/checkpoints

  evaluate:
    foreach: ${models}
    do:
      cmd: python -m stages.evaluate
      deps:
        - data/settings/evaluate/${key}.json
        - data/features/${item.features}
        - data/models/${key}/model.json  # which has the checksums of the other two files
      outs:
        - data/models/${key}/threshold.json
      metrics:
        - metrics/${key}.json: {cache: false}
      plots:
        - plots/${key}/curves.csv: {cache: false, x: epoch}
        - plots/${key}/breakdown.csv: {cache: false, x: name, template: stages/plots/bars.json}
        - plots/${key}/predictions.csv: {cache: false, template: stages/plots/histogram.json}
        - plots/${key}/charts: {cache: false}

  benchmark:
    cmd: python -m stages.benchmark
    deps: [data/settings/benchmark.json, "data/features/${benchmark.features}"]
    plots:
      - plots/benchmark.csv: {cache: false, x: batch_size, template: scatter}
      - plots/benchmark.png: {cache: false}

  audit:
    cmd: python -m stages.audit
    deps: [data/settings/audit.json, data/split, data/embeddings]
    outs: [data/audit/rows.csv, data/audit/suspects.csv, data/audit/balance.csv]
    metrics:
      - metrics/audit.json: {cache: false}
    plots:
      - plots/learning_curve.csv: {cache: false, x: rows}
      - plots/learning_curve.png: {cache: false}

  audit_words:
    foreach: ${vectors}
    do:
      cmd: python -m stages.audit_words
      deps: [data/settings/audit_words.json, data/features]
      outs: [data/audit/unknown_words.csv]
      metrics:
        - metrics/coverage.json: {cache: false}

  report:
    cmd: python -m stages.report
    deps: [data/settings/report.json, metrics]
    plots:
      - plots/comparison.csv: {cache: false, x: variant, template: stages/plots/bars.json}
      - plots/comparison.png: {cache: false}
