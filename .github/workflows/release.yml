# Drafts a release for a tag such as v0.1.0. UNTESTED: it passes actionlint, but has never run.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Let the tests hide the toolchain in a user namespace
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: ./dev test
      - name: Build the archive and test it
        run: ./dev test package
      - name: Compare the tag with the version
        run: test "$(build/bin/weir --version)" = "weir ${GITHUB_REF_NAME#v}"
      - name: Build the image and try it
        run: docker build -t weir . && docker run --rm weir doctor
      - name: Gather the files
        run: |
          mkdir release
          cp build/dist/*.{tar.gz,whl} build/jars/*.jar build/jars/*/*.jar release
          cd release
          sha256sum -- * >../SHA256SUMS
          mv ../SHA256SUMS .
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release
  # Apart, so that nothing that the build downloads runs beside a token that can write.
  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
