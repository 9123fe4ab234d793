# Copy to .github/workflows/tests.yml, and make the `verdict` job the required check.
# requirements.txt must bring in ostraka.
name: tests
on: [push, pull_request]
permissions:
  contents: read
env:
  SHARDS: 4 # as many as the matrix lists

jobs:
  # The cache can change while shards start, so one job reads it for them all.
  timings:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/cache/restore@v4
        with:
          path: timings.xml
          key: ostraka-timings-${{ github.run_id }}
          restore-keys: ostraka-timings-
      - run: touch timings.xml
      - uses: actions/upload-artifact@v4
        with:
          name: timings
          path: timings.xml
          overwrite: true

  test:
    needs: timings
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt
      - uses: actions/download-artifact@v4
        with:
          name: timings
      - name: Run the shard
        run: >
          ostraka run --shard "$SHARD/$SHARDS" --balance --timings timings.xml
          --junit "reports/shard-$SHARD.xml"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: reports
          overwrite: true

  verdict:
    needs: test
    if: always() # a required check that is skipped counts as passed
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: reports
          merge-multiple: true
      - name: Merge the reports
        run: ostraka merge reports "$SHARDS" --junit timings.xml --html report.html
      - uses: actions/cache/save@v4
        with:
          path: timings.xml
          key: ostraka-timings-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report.html
          overwrite: true
