version: v2
breaking:
  use: [FILE]
lint:
  use: [STANDARD, COMMENTS]
  # The hops between our own services mirror the model crate, which documents each field.
  ignore_only:
    COMMENT_FIELD: [hindbrain/cluster]
    COMMENT_ONEOF: [hindbrain/cluster]
