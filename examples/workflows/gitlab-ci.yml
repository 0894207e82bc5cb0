# Copy to .gitlab-ci.yml, and replace the first two values.
variables:
  ASSAY_REPOSITORY: URL-OF-YOUR-COPY-OF-MCP-ASSAY
  ASSAY_COMMIT: A-FULL-COMMIT-SHA
  ASSAY: /tmp/mcp-assay

default:
  image: node:22
  before_script:
    - git clone --quiet "$ASSAY_REPOSITORY" "$ASSAY"
    - git -C "$ASSAY" checkout --quiet "$ASSAY_COMMIT"
    - (cd "$ASSAY" && npm ci)
    - npm ci

baseline:
  script:
    - node "$ASSAY/dist/cli.js" baseline diff --out junit.xml
  artifacts:
    when: always
    reports:
      junit: junit.xml

shard:
  parallel: 4
  script:
    - node "$ASSAY/dist/cli.js" run --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shards/$CI_NODE_INDEX.json"
  artifacts:
    when: always
    paths: [shards/]

merge:
  needs: [shard]
  when: always
  script:
    - node "$ASSAY/dist/cli.js" merge shards/*.json --out junit.xml
  artifacts:
    when: always
    reports:
      junit: junit.xml
