name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # The tests also start Chromium and nested sandboxes, which a profile for bubblewrap alone would not allow.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # Most tests assume Linux. These are the ones that say whether pi2 starts on a Mac, and whether its sandbox holds.
  macos:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm start -s -- --version
      - run: npm test -- sandbox-backends sandbox-contract command-verdicts edit-file
