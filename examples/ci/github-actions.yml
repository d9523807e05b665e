# A gate for protocol changes. Save it as .github/workflows/protocol.yml.
# It expects the specs under protocol/, and a clone of arrowcheck as the submodule tools/arrowcheck.
name: protocol
on: pull_request
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: { submodules: true }
      - uses: actions/setup-go@v6
        with:
          go-version-file: tools/arrowcheck/go.mod
          cache-dependency-path: tools/arrowcheck/go.sum
      - run: go build -C tools/arrowcheck -o "$GITHUB_WORKSPACE/arrowcheck" ./cmd/arrowcheck
      - uses: actions/upload-artifact@v7
        with: { name: arrowcheck, path: arrowcheck }
      - run: ./arrowcheck test protocol --strict --timeout 10m --format github --trace-dir traces
      - uses: actions/upload-artifact@v7
        if: failure()
        with: { name: traces, path: traces }

  shard:
    needs: test
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v8
        with: { name: arrowcheck }
      # One shard's verdict is not the run's, so only exit code 2 fails here.
      - run: |
          chmod +x arrowcheck
          ./arrowcheck check protocol/lock.ioa --nodes 2..7 --strict --timeout 30m \
            --shard ${{ matrix.shard }}/${{ strategy.job-total }} --output shard-${{ matrix.shard }}.json || test $? -ne 2
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  # It runs even if a shard failed or was lost, and then gives the verdict unknown.
  merge:
    needs: [test, shard]
    if: ${{ !cancelled() && needs.test.result == 'success' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with: { merge-multiple: true }
      - run: |
          chmod +x arrowcheck
          ./arrowcheck merge shard-*.json --strict --format github
