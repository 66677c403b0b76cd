# Publishes the committed page and ready-to-print PDFs with GitHub Pages. It builds nothing.
name: Pages

on:
  push:
    branches: [main]
    paths: [output/ready/**, LICENSE, NOTICES.txt, .github/workflows/pages.yml]
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages

jobs:
  gather:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: |
          mkdir _site
          cp -r output/ready/{cutdeck.html,a4,letter} LICENSE NOTICES.txt _site
          cp output/ready/cutdeck.html _site/index.html
      - uses: actions/upload-pages-artifact@v5

  deploy:
    needs: gather
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
