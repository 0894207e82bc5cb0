# Copy to .github/workflows/, and replace the values in capitals.
name: Corpus evidence
on: pull_request

permissions:
  contents: read

jobs:
  evidence:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          repository: YOUR-ORG/YOUR-COPY-OF-MCP-ASSAY
          ref: A-FULL-COMMIT-SHA
          path: .github/mcp-assay
          persist-credentials: false
      - uses: ./.github/mcp-assay/actions/corpus
        with:
          targets: targets.json
