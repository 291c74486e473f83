name: Copilot Ralph
description: Runs a plan, a checked and reviewed commit for each task, and opens a pull request.

inputs:
  plan:
    description: The plan's file.
    default: PRD.md
  branch:
    description: The branch to push. By default it is named after the plan's title.
  model:
    description: The model for every role.
  timeout:
    description: When to stop and open a draft. Keep it below the job's own limit.
    default: 5h30m
  arguments:
    description: Further arguments of `copilot-ralph start`, one a line, such as `--jobs=2`.
  token:
    description: A token that may write contents and pull requests.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: build
      name: Build the CLI
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        npm ci --include=dev --ignore-scripts --no-audit --no-fund
        node esbuild.mjs node

    - id: sandbox
      name: Install the sandbox
      if: runner.os == 'Linux'
      shell: bash
      run: |
        if ! hash bwrap socat 2>/dev/null; then
          sudo apt-get update --quiet
          sudo apt-get install --quiet --yes bubblewrap socat
        fi
        confines() { bwrap --unshare-all --ro-bind / / true; }
        # Ubuntu 24.04 gives user namespaces only to programs whose AppArmor profile allows them.
        if ! confines 2>/dev/null && [ -d /etc/apparmor.d ]; then
          sudo apparmor_parser --replace <<PROFILE
        abi <abi/4.0>,
        profile copilot-ralph-bwrap $(command -v bwrap) flags=(unconfined) {
          userns,
        }
        PROFILE
        fi
        confines || echo "::warning::The sandbox does not start, so a model may run only read-only, planned and allowed commands."

    - id: checkout
      name: Prepare the checkout
      shell: bash
      run: |
        if git config --get-regexp '^http\..*extraheader$' | grep -qi authorization; then
          echo "::error::The checkout holds a token that a model's commands could read. Give actions/checkout persist-credentials: false."
          exit 1
        fi
        git config user.name >/dev/null || git config user.name 'github-actions[bot]'
        git config user.email >/dev/null || git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
        # With no current branch, each plan gets its own, whichever branch the workflow runs on.
        git switch --quiet --detach

    - id: start
      name: Run the plan
      shell: bash
      env:
        RALPH_PLAN: ${{ inputs.plan }}
        RALPH_BRANCH: ${{ inputs.branch }}
        RALPH_MODEL: ${{ inputs.model }}
        RALPH_TIMEOUT: ${{ inputs.timeout }}
        RALPH_ARGUMENTS: ${{ inputs.arguments }}
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
        # Git asks gh for the token, so that it is in no file.
        GIT_CONFIG_COUNT: 2
        GIT_CONFIG_KEY_0: credential.${{ github.server_url }}.helper
        GIT_CONFIG_VALUE_0: ""
        GIT_CONFIG_KEY_1: credential.${{ github.server_url }}.helper
        GIT_CONFIG_VALUE_1: "!gh auth git-credential"
      run: |
        export GH_HOST="${GITHUB_SERVER_URL#*://}"
        arguments=(--pr "--plan=$RALPH_PLAN" "--timeout=$RALPH_TIMEOUT")
        [ -z "$RALPH_BRANCH" ] || arguments+=("--branch=$RALPH_BRANCH")
        [ -z "$RALPH_MODEL" ] || arguments+=("--model=$RALPH_MODEL")
        while IFS= read -r line; do
          [ -z "$line" ] || arguments+=("$line")
        done <<<"$RALPH_ARGUMENTS"

        # The log holds a model's text, which the runner must not take for its own commands.
        resume="$(node --print 'crypto.randomUUID()')"
        echo "::stop-commands::$resume"
        trap 'echo "::$resume::"' EXIT
        node "$GITHUB_ACTION_PATH/dist/node/cli.js" start "${arguments[@]}"
