# The real libraries are left out, since a public job would publish their memory-safety faults.
# ci/nightly refuses to start if the repository is public and any of them has been built.
name: Nightly fuzzing
on:
  schedule:
    - cron: '17 2 * * *'
  workflow_dispatch:
permissions:
  contents: read
concurrency: nightly-fuzzing

jobs:
  search:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    # The merge decides whether the night is red. It names a shard that is lost.
    continue-on-error: true
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: .shapefuzz
          key: shapefuzz-${{ github.run_id }}
          restore-keys: shapefuzz-
      - run: ci/nightly cpu faults --time 3600 --shard ${{ strategy.job-index }}/${{ strategy.job-total }}
      - if: always()
        run: mkdir -p out && cp -r .shapefuzz/corpus out/
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: out

  merge:
    needs: search
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: ci/merge out .shapefuzz shards/*
      - if: ${{ !cancelled() && hashFiles('out/summary.md') != '' }}
        run: cat out/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() && hashFiles('.shapefuzz/findings.json') != '' }}
        uses: actions/cache/save@v4
        with:
          path: .shapefuzz
          key: shapefuzz-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: out
      - if: ${{ !cancelled() && hashFiles('out/findings.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: out/findings.sarif
