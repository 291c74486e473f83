# Runs every plans/<name>/PRD.md at once: a runner, a branch and a pull request each.
# Copy it to .github/workflows/. After a lost runner, choose "Re-run failed jobs".
name: Run the plans

on: workflow_dispatch

permissions:
  contents: read

jobs:
  find:
    runs-on: ubuntu-24.04
    outputs:
      plans: ${{ steps.list.outputs.plans }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - id: list
        run: |
          plans="$(git ls-files -z ':(glob)plans/*/PRD.md' | jq --raw-input --slurp --compact-output 'split("\u0000") - [""]')"
          echo "plans=$plans" >>"$GITHUB_OUTPUT"

  run:
    needs: find
    if: needs.find.outputs.plans != '[]'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pull-requests: write
    strategy:
      fail-fast: false
      max-parallel: 4
      matrix:
        plan: ${{ fromJSON(needs.find.outputs.plans) }}
    # One runner for a plan at a time.
    concurrency: ralph-${{ matrix.plan }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      # Name your copy of copilot-ralph here, and pin it to a commit.
      - uses: your-org/copilot-ralph@main
        with:
          plan: ${{ matrix.plan }}
          arguments: |
            --max-tokens=5000000
            --final-review
        env:
          COPILOT_GITHUB_TOKEN: ${{ secrets.COPILOT_GITHUB_TOKEN }}
