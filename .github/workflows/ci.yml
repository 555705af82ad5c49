name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: .ci/run

  selftest:
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2022, windows-2025, macos-15, macos-15-intel, macos-26]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    env:
      CGO_ENABLED: "0"
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: go build -o bin/ ./cmd/deskhand
      - name: Say what works
        run: bin/deskhand doctor
        env:
          DESKHAND_HOME: ${{ runner.temp }}/deskhand
      - name: Drive the system's editor
        if: ${{ !cancelled() }}
        run: bin/deskhand doctor --selftest
        env:
          DESKHAND_HOME: ${{ runner.temp }}/deskhand
      - name: Run the Windows back-end suite
        if: ${{ !cancelled() && runner.os == 'Windows' }}
        run: go test -tags full ./platform/windows/...
        env:
          DESKHAND_BINARY: ${{ github.workspace }}\bin\deskhand.exe
      - name: Run the macOS back-end suite
        if: ${{ !cancelled() && runner.os == 'macOS' }}
        run: go test -tags full ./platform/macos
