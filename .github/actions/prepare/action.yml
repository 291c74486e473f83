name: Prepare
description: Installs Node, the dependencies and, on Linux, the sandbox.

inputs:
  node-version:
    description: The version of Node.
    default: "22"

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v6
      with:
        node-version: ${{ inputs.node-version }}
    - if: runner.os == 'Linux'
      shell: bash
      run: |
        sudo apt-get update --quiet
        sudo apt-get install --quiet --yes bubblewrap ripgrep socat
        # Ubuntu 24.04 keeps user namespaces from bubblewrap.
        sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
    - shell: bash
      run: npm ci --ignore-scripts
