name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  stages:
    name: ${{ matrix.stages }}
    runs-on: ubuntu-latest
    # The formatters' output depends on their versions, which are Debian 12's.
    container:
      image: debian:12
      options: --init
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        # Each job builds the checkout first, so short stages share a job.
        stages: [test, lint slurm install, shared arm libvmaf, sanitizers threads, windows macos clang]
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - name: Install what the next steps need
        run: |
          apt-get update
          apt-get install -y --no-install-recommends bzip2 ca-certificates curl g++ git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - name: Install nvcc and actionlint
        uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: ci
          create-args: --channel conda-forge cuda-nvcc-impl=13.0 actionlint=1.7.12
      - name: Run the stages
        run: .ci/run ${{ matrix.stages }}
      - name: Keep the logs
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: logs of ${{ matrix.stages }}
          path: |
            build/logs
            build/results
            build/ci/*/*.log
