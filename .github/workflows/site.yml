name: site
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

concurrency: site

jobs:
  publish:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/web build
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/dist/web
      - id: pages
        uses: actions/deploy-pages@v4
