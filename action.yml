name: MCP Assay
description: Lint, probe and replay an MCP server, and fail the pull request that breaks it.
branding:
  icon: check-circle
  color: blue

inputs:
  command:
    description: The command that starts the server, as words or a JSON array. No shell reads it.
  url:
    description: The address of a running server.
  server:
    description: A server that the repository declares. With none of the three, its only one.
  name:
    description: Names the server in the comment, the artifact and SARIF.
  working-directory:
    description: Where the commands run. Every path is relative to it.
  config:
    description: The configuration, in place of mcp-assay.json.
  env-file:
    description: "Files that add to the server's environment, one a line."
  headers:
    description: 'HTTP headers, one "Name: value" a line.'
  allow-mutation:
    description: Run probes and cases that change data.
    default: 'false'
  allow-remote-http:
    description: Call a URL that is not on the runner.
    default: 'false'
  probe:
    description: Lint the catalog and run the probes.
    default: 'true'
  manifest:
    description: The probe manifest, in place of mcp-eval.manifest.json.
  min-readiness:
    description: Fail below this readiness.
  min-area:
    description: "Fail below these areas' scores, as AREA=SCORE with spaces between."
  exclude-latency:
    description: Leave latency out of the floors and of max-readiness-drop.
    default: 'false'
  baseline:
    description: Gate on the committed baseline, so that what it accepts fails nothing.
    default: 'false'
  against:
    description: A saved probe report or catalog to compare with.
  fail-on:
    description: What fails that comparison, of breaking (the default), regression, change and removal.
  max-readiness-drop:
    description: Fail if readiness is more than this below that of "against".
  cases:
    description: Case files, folders or globs to run, one a line. "." is all of them.
  mode:
    description: replay (the default), dry, schema or live.
  models:
    description: PROVIDER:NAME, with commas between.
  repeat:
    description: Trials for each case and model.
  max-cost:
    description: The most that the run may spend, in dollars, over all its shards.
  preset:
    description: One of "presets" in mcp-assay.json.
  shard:
    description: 'I/N: run only this share of the cases, and keep its report as an artifact.'
  merge:
    description: "The shards' reports, as files, folders or globs, one a line."
  gate:
    description: Flags for "mcp-assay gate", which judges the run.
  comment:
    description: Keep one comment for this server on the pull request.
    default: 'false'
  sarif:
    description: Upload the findings to code scanning.
    default: 'false'
  artifact:
    description: Keep the reports as an artifact.
    default: 'false'
  github-token:
    description: For the comment and SARIF. The server never inherits it.
    default: ${{ github.token }}

outputs:
  passed:
    description: true if every gate passed.
    value: ${{ steps.measure.outputs.passed }}
  exit-code:
    description: 0 passed, 1 failed, 2 bad input, 3 not reached.
    value: ${{ steps.measure.outputs.exit-code }}
  diff-exit-code:
    description: That of the comparison with "against", if one was made.
    value: ${{ steps.measure.outputs.diff-exit-code }}
  readiness:
    description: The readiness score, if it was measured.
    value: ${{ steps.measure.outputs.readiness }}
  reports:
    description: The folder that holds each command's JSON report and the files below.
    value: ${{ steps.measure.outputs.reports }}
  markdown:
    description: The path of the Markdown report.
    value: ${{ steps.measure.outputs.markdown }}
  sarif:
    description: The path of the SARIF file.
    value: ${{ steps.measure.outputs.sarif }}
  junit:
    description: The path of the JUnit file.
    value: ${{ steps.measure.outputs.junit }}

# No expression stands in a script: inputs travel in the environment.
runs:
  using: composite
  steps:
    - id: build
      name: Build MCP Assay
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm run --silent build:action

    - id: withhold
      name: Find the variables that hold the token
      shell: bash
      env:
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_JOB_TOKEN: ${{ github.token }}
      run: node "$GITHUB_ACTION_PATH/dist/action.js" withhold

    - id: measure
      name: Measure the server
      shell: bash
      env:
        INPUT_WITHHELD: ${{ steps.withhold.outputs.names }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_URL: ${{ inputs.url }}
        INPUT_SERVER: ${{ inputs.server }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_ENV_FILE: ${{ inputs.env-file }}
        INPUT_HEADERS: ${{ inputs.headers }}
        INPUT_ALLOW_MUTATION: ${{ inputs.allow-mutation }}
        INPUT_ALLOW_REMOTE_HTTP: ${{ inputs.allow-remote-http }}
        INPUT_PROBE: ${{ inputs.probe }}
        INPUT_MANIFEST: ${{ inputs.manifest }}
        INPUT_MIN_READINESS: ${{ inputs.min-readiness }}
        INPUT_MIN_AREA: ${{ inputs.min-area }}
        INPUT_EXCLUDE_LATENCY: ${{ inputs.exclude-latency }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_MAX_READINESS_DROP: ${{ inputs.max-readiness-drop }}
        INPUT_CASES: ${{ inputs.cases }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_MODELS: ${{ inputs.models }}
        INPUT_REPEAT: ${{ inputs.repeat }}
        INPUT_MAX_COST: ${{ inputs.max-cost }}
        INPUT_PRESET: ${{ inputs.preset }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_GATE: ${{ inputs.gate }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_ARTIFACT: ${{ inputs.artifact }}
      run: exec node "$GITHUB_ACTION_PATH/dist/action.js" measure

    - id: publish
      name: Comment and upload SARIF
      if: inputs.comment == 'true' || inputs.sarif == 'true'
      shell: bash
      env:
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_KEY: ${{ steps.measure.outputs.key }}
        INPUT_WHOLE: ${{ steps.measure.outputs.whole }}
        INPUT_COMMENT_FILE: ${{ steps.measure.outputs.comment }}
        INPUT_SARIF_FILE: ${{ steps.measure.outputs.sarif }}
      run: node "$GITHUB_ACTION_PATH/dist/action.js" publish

    - id: artifact
      name: Keep the reports
      if: steps.measure.outputs.artifact != ''
      uses: actions/upload-artifact@cf430e030ddbb5b0abf93d22962f4752f3646cd9 # v7.0.2
      with:
        name: ${{ steps.measure.outputs.artifact }}
        path: ${{ steps.measure.outputs.reports }}
        overwrite: true

    - id: verdict
      name: End with the verdict
      shell: bash
      env:
        EXIT_CODE: ${{ steps.measure.outputs.exit-code }}
      run: exit "$EXIT_CODE"
