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
    env:
      RESULTS: shards/${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/cache/restore@v5
        with:
          path: .shapefuzz
          key: shapefuzz-${{ github.run_id }}
          restore-keys: shapefuzz-
      - run: >-
          ci/nightly cpu faults --time 3600 --out "$RESULTS"
          --shard ${{ strategy.job-index }}/${{ strategy.job-total }}
      - if: always()
        run: mkdir -p "$RESULTS" && cp -r .shapefuzz/corpus "$RESULTS"
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.shard }}
          path: shards

  merge:
    needs: search
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v6
      # The merge compares the shards' corpora with this one, to see what has been pruned.
      - uses: actions/cache/restore@v5
        with:
          path: .shapefuzz
          key: shapefuzz-${{ github.run_id }}
          restore-keys: shapefuzz-
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - run: ci/merge out .shapefuzz shards/*
      - if: ${{ !cancelled() && hashFiles('out/summary.md') != '' }}
        run: cat out/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() && hashFiles('.shapefuzz/findings.json') != '' }}
        uses: actions/cache/save@v5
        with:
          path: .shapefuzz
          key: shapefuzz-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: report
          path: out
      # A private repository needs a licence for code scanning. If it has one, set its variable
      # CODE_SCANNING to true.
      - if: >-
          !cancelled() && hashFiles('out/findings.sarif') != '' &&
          (!github.event.repository.private || vars.CODE_SCANNING == 'true')
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: out/findings.sarif
