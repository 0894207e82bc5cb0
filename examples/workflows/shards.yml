# Copy to .github/workflows/, and replace the values in capitals.
name: MCP server, with a model
on: workflow_dispatch

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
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
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        with:
          cases: .
          mode: live
          repeat: 5
          max-cost: 2
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}

  merge:
    needs: shard
    # Also after a shard has failed or is lost: the merged report says so.
    if: ${{ !cancelled() }}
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
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: mcp-assay-*-shard-*
          path: shards
      - uses: ./.github/mcp-assay
        with:
          probe: false
          merge: shards
          artifact: true
