# A tag such as v0.1.0 leaves a draft release. Nothing goes to a registry.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  archives:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/prepare
      - name: Hold the tag against package.json
        run: |
          version="$(node --print 'require("./package.json").version')"
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::package.json has version $version, so the tag must be v$version."
            exit 1
          fi
      - name: Name the repository, which the README's links and images need in a registry
        run: npm pkg set repository.type=git "repository.url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - run: npm run build
      - run: npm pack
      - run: npx vsce package --no-dependencies --githubBranch "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v6
        with:
          name: release-archives
          path: |
            *.vsix
            *.tgz
          if-no-files-found: error

  executable:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, name: copilot-ralph-linux-x64 }
          - { os: macos-15, name: copilot-ralph-macos-arm64 }
          - { os: macos-15-intel, name: copilot-ralph-macos-x64 }
          - { os: windows-2025, name: copilot-ralph.exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - name: Check files out byte for byte
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/prepare
      - run: npm run package:standalone
      - run: npx mocha --timeout 300000 --reporter spec test/release/standalone.release.ts
        env:
          RALPH_EXECUTABLE: dist/standalone/${{ matrix.name }}
      - uses: actions/upload-artifact@v6
        with:
          name: release-${{ matrix.name }}
          path: dist/standalone/
          if-no-files-found: error

  draft:
    needs: [test, archives, executable]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: release-*
          merge-multiple: true
      - run: sha256sum copilot-ralph* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes copilot-ralph* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
