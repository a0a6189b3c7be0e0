---
name: test
"on": [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      # The public data sets are not in the repository. Without CI, the tests that need them skip.
      - run: sudo apt-get update && sudo apt-get install -y openssh-server
      - run: sudo --preserve-env=PATH env -u CI scripts/test

  image:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: docker build -f docker/Dockerfile -t hadoop-lab .
