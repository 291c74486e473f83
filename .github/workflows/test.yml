name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/prepare
      - run: npm run lint
      - run: npm run typecheck
      - uses: docker://rhysd/actionlint:1.7.12

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
        node: ["20.19", "22"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - name: Check files out byte for byte
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/prepare
        with:
          node-version: ${{ matrix.node }}
      - run: npm test
      - run: npm run test:slow

  packages:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/prepare
      - run: npm run test:release
      - run: xvfb-run --auto-servernum npm run test:editor
