# A tag such as v0.1.0 makes a release with the installer for Windows, the wheel, and the two plugins.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update && sudo apt-get install --yes nsis
      - uses: actions/setup-python@v5
        with: {python-version-file: .python-version}
      - run: pip install uv && .ci/build dist
      - run: gh release create "$GITHUB_REF_NAME" dist/*.whl dist/*.jar dist/*.exe --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
