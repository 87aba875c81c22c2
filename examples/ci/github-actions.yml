# Copy to .github/workflows/weir.yml in the store. Make the job a required check, require branches
# to be up to date, and put weir.yaml and .github/ under CODEOWNERS.
name: weir
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    env:
      BASE: origin/${{ github.base_ref }}
      AUTHOR: ${{ github.event.pull_request.user.login }}
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
      # WEIR_ARCHIVE is a repository variable: the URL of your build, a .tar.gz with bin/weir.
      - name: Install Weir
        env:
          ARCHIVE: ${{ vars.WEIR_ARCHIVE }}
        run: |
          curl -fsSL "$ARCHIVE" | tar -xz -C "$RUNNER_TEMP"
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
      - name: Judge the change
        run: weir check --base "$BASE" --author "$AUTHOR" --format github --save "$RUNNER_TEMP/weir.json"
      - name: Show it
        if: ${{ !cancelled() }}
        run: weir report "$RUNNER_TEMP/weir.json" --format markdown >>"$GITHUB_STEP_SUMMARY"
