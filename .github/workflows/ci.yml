name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  CIPHERBENCH_WERROR: 1

jobs:
  # What a newcomer runs, on a machine that has nothing.
  tests:
    strategy:
      fail-fast: false
      matrix:
        include:
          - image: debian:12
            command: .ci/run
          - image: debian:13
            command: tests/run
    runs-on: ubuntu-24.04
    container:
      image: ${{ matrix.image }}
      options: --privileged # .ci/debian mounts /proc in a root of its own.
    timeout-minutes: 45
    steps:
      - name: Install git
        run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: ${{ matrix.command }}

  twister:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 30
    env:
      ZEPHYR_TOOLCHAIN_VARIANT: cross-compile
      CROSS_COMPILE: /usr/bin/arm-none-eabi-
    defaults:
      run:
        shell: bash
    steps:
      - name: Install the toolchain and QEMU
        run: >-
          apt-get update && apt-get install -y --no-install-recommends
          ca-certificates cmake device-tree-compiler file g++-multilib gcc-arm-none-eabi git gperf
          make ninja-build picolibc-arm-none-eabi python3-dev python3-venv qemu-system-arm
      - uses: actions/checkout@v4
        with:
          path: cipherbench
          persist-credentials: false
      - name: Make the workspace from the pinned manifest
        run: |
          python3 -m venv .venv
          echo "$PWD/.venv/bin" >> "$GITHUB_PATH"
          . .venv/bin/activate
          pip install ./cipherbench
          west init -l cipherbench
          west update --narrow --fetch-opt=--depth=1
          for part in base build-test run-test; do
            pip install -r "zephyr/scripts/requirements-$part.txt"
          done
      - name: Install Renode
        run: |
          python -c 'from cipherbench.bench import renode; renode.obtain()'
          echo "$HOME/.cache/cipherbench/renode/conda-1.16/bin" >> "$GITHUB_PATH"
      - name: Run Twister
        run: >-
          west twister -T cipherbench --integration --inline-logs --force-toolchain
          -x SYSROOT_DIR=/usr/lib/picolibc/arm-none-eabi
      - name: Test the host tool on the Zephyr runtime
        run: cipherbench/tests/run -k "zephyr or west"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: twister
          path: |
            twister-out/twister.json
            twister-out/**/handler.log
            twister-out/**/recording.csv
