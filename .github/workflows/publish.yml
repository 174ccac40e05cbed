# A push to main publishes the site to GitHub Pages, and a release gets the package. docs/hosting.md has the setup.
name: Publish

on:
  push:
    branches: [main]
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: publish-${{ github.ref }}

env:
  PHASEWALK_CACHE: /home/runner/phasewalk-cache

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      - name: Keep the tools and LLVM's build
        uses: actions/cache@v4
        with:
          path: ${{ env.PHASEWALK_CACHE }}
          key: tools-${{ runner.os }}-${{ hashFiles('wasm/toolchain/**') }}
      - name: Build and pack
        run: npm pack
      - name: Copy the site out
        if: github.event_name != 'release'
        # Pages compresses by itself, and would not serve the copies.
        run: node dist/cli.js site "$RUNNER_TEMP/site" --no-compress
      - uses: actions/upload-pages-artifact@v4
        if: github.event_name != 'release'
        with:
          path: ${{ runner.temp }}/site
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: phasewalk-*.tgz
          if-no-files-found: error

  pages:
    if: github.event_name != 'release'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4

  release:
    if: github.event_name == 'release'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: package
      - name: Attach the package
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ github.event.release.tag_name }}
        run: gh release upload "$TAG" phasewalk-*.tgz --clobber
