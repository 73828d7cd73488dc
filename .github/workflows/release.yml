# A tag such as v0.1.0 makes a release with the OmegaT jar, a wheel that carries it, and Weblate's plugin.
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
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: "17"}
      - uses: actions/setup-python@v5
        with: {python-version: "3.11"}
      - run: pip install uv && .ci/build dist
      - run: gh release create "$GITHUB_REF_NAME" dist/*.whl dist/*.jar --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
