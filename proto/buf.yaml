version: v2
breaking:
  use: [FILE]
  # All of a fleet runs one version, so the hops between our own services may change.
  ignore: [hindbrain/cluster]
lint:
  use: [STANDARD, COMMENTS]
  # The hops between our own services mirror the model crate, which documents each field.
  ignore_only:
    COMMENT_FIELD: [hindbrain/cluster]
    COMMENT_ONEOF: [hindbrain/cluster]
