name: Windows

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  # The test pool needs Linux. The tests against it are run by .ci/run.
  PERCH_ALLOW_NO_POOL: '1'

jobs:
  test:
    runs-on: windows-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm test unit window package

  installers:
    runs-on: windows-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Check that the tag is this version
        if: github.ref_type == 'tag'
        run: |
          $version = (Get-Content package.json | ConvertFrom-Json).version
          if ($env:GITHUB_REF_NAME -ne "v$version") { throw "package.json says $version, but the tag is $env:GITHUB_REF_NAME." }
      # A step of its own, so that installing never sees the certificate.
      - run: npm run setup
      - name: Build both installers
        run: npm run dist
        env:
          WIN_CSC_LINK: ${{ github.ref_type == 'tag' && secrets.WIN_CSC_LINK || '' }}
          WIN_CSC_KEY_PASSWORD: ${{ github.ref_type == 'tag' && secrets.WIN_CSC_KEY_PASSWORD || '' }}
      - name: Install each, start Perch, upgrade and uninstall
        run: test/installers/try-installers.ps1
        env:
          EXPECT_SIGNED: ${{ github.ref_type == 'tag' && secrets.WIN_CSC_LINK != '' }}
      - uses: actions/upload-artifact@v4
        with:
          name: installers
          path: |
            dist/Perch-Setup-*.exe
            dist/Perch-*.msi
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [test, installers]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: installers
      - name: Attach the installers to the release
        run: |
          sha256sum Perch-* > SHA256SUMS.txt
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" Perch-* SHA256SUMS.txt --clobber
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
