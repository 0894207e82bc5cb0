# Copy to .github/workflows/, and replace the values in capitals.
name: MCP server
on:
  pull_request:
  push:
    branches: [main]

# One run at a time for each pull request, so that its comment is of the latest commit.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

permissions:
  contents: read
  pull-requests: write
  security-events: write

jobs:
  assay:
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
      - name: Install what the server needs
        run: npm ci
      - uses: ./.github/mcp-assay
        with:
          baseline: true
          comment: true
          sarif: true
