name: MCP Assay corpus evidence
description: Check a corpus of MCP servers and its replay offline. It shows only counts and verdicts.

inputs:
  targets:
    description: The list of servers that the corpus was collected from.
    required: true
  corpus:
    description: The folder that "corpus collect" wrote.
    default: corpus
  evidence:
    description: The folder that "corpus replay" wrote.
    default: evidence

outputs:
  evidence-valid:
    description: true if the files agree with each other.
    value: ${{ steps.check.outputs.evidence-valid }}
  passed:
    description: true if they do and the replay passed.
    value: ${{ steps.check.outputs.passed }}
  exit-code:
    description: 0 intact and passed, 1 intact and failed, 2 not valid.
    value: ${{ steps.check.outputs.exit-code }}
  observations:
    description: How many targets the corpus observed. Empty if the evidence is not valid.
    value: ${{ steps.check.outputs.observations }}
  population:
    description: How many targets it has. Empty if the evidence is not valid.
    value: ${{ steps.check.outputs.population }}

runs:
  using: composite
  steps:
    - id: build
      name: Build MCP Assay
      shell: bash
      working-directory: ${{ github.action_path }}/../..
      run: npm run --silent build:action

    - id: check
      name: Check the evidence
      shell: bash
      env:
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_CORPUS: ${{ inputs.corpus }}
        INPUT_EVIDENCE: ${{ inputs.evidence }}
      run: node "$GITHUB_ACTION_PATH/../../dist/action.js" corpus
