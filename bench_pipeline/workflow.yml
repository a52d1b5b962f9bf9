# Runs the benchmark each night and deploys its site. Before the first run:
#   1. Under Settings > Pages, choose GitHub Actions as the source.
#   2. Add a secret WAREHOUSE_KEY: a long random passphrase, of which you keep a copy.
#   3. Add a variable BENCH_PIPELINE_REQUIREMENT: Bench Pipeline as pip should install it, pinned
#      to a release or a commit.
#   4. Give each live entry's key to the step "Run the night".
name: Nightly benchmark

on:
  schedule:
    - cron: "@SCHEDULE@"
  workflow_dispatch:
    inputs:
      start_afresh:
        description: Start from an empty warehouse, and pay for every answer again
        type: boolean
        default: false

# Two nights at once would each save a warehouse that lacks the other.
concurrency: nightly-benchmark

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  night:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read
    outputs:
      has_site: ${{ steps.summary.outputs.has_site }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Bench Pipeline
        env:
          REQUIREMENT: ${{ vars.BENCH_PIPELINE_REQUIREMENT }}
        run: pip install "${REQUIREMENT:?Set the variable BENCH_PIPELINE_REQUIREMENT to what pip should install.}"

      # An artifact outlasts a cache. Whoever can read the repository can download it, and it
      # holds hidden tests and held-out problems, so it is encrypted.
      - name: Restore the warehouse
        id: restore
        env:
          GH_TOKEN: ${{ github.token }}
          WAREHOUSE_KEY: ${{ secrets.WAREHOUSE_KEY }}
          START_AFRESH: ${{ inputs.start_afresh }}
        run: |
          : "${WAREHOUSE_KEY:?Add the secret WAREHOUSE_KEY.}"
          last_run=$(gh api "repos/$GITHUB_REPOSITORY/actions/artifacts?name=warehouse&per_page=100" --jq '
            [.artifacts[] | select(.workflow_run.head_repository_id == .workflow_run.repository_id)]
            | max_by(.created_at) | .workflow_run.id // empty')
          if [ -z "$last_run" ] || [ "$START_AFRESH" = true ]; then
            echo "::notice::Starting from an empty warehouse."
            exit 0
          fi
          gh run download "$last_run" --repo "$GITHUB_REPOSITORY" --name warehouse --dir "$RUNNER_TEMP/last"
          gpg --batch --quiet --passphrase-fd 3 --output "$RUNNER_TEMP/last/warehouse.tar" \
            --decrypt "$RUNNER_TEMP/last/warehouse.tar.gpg" 3<<<"$WAREHOUSE_KEY"
          tar -xf "$RUNNER_TEMP/last/warehouse.tar"

      - name: Run the night
        # env:
        #   MY_MODEL_KEY: ${{ secrets.MY_MODEL_KEY }}
        #   BENCH_WEBHOOK_URL: ${{ secrets.BENCH_WEBHOOK_URL }}
        run: bench-pipeline run

      # Answers that were paid for are kept even if the night failed.
      - name: Pack the warehouse
        id: pack
        if: always() && steps.restore.outcome == 'success'
        env:
          WAREHOUSE_KEY: ${{ secrets.WAREHOUSE_KEY }}
        run: |
          mkdir -p warehouse site
          tar -c --exclude=warehouse/bench.duckdb --exclude=warehouse/queries \
            --exclude=warehouse/README.md warehouse site |
            gpg --batch --quiet --passphrase-fd 3 --output "$RUNNER_TEMP/warehouse.tar.gpg" \
              --symmetric --cipher-algo AES256 3<<<"$WAREHOUSE_KEY"
      - uses: actions/upload-artifact@v4
        if: always() && steps.pack.outcome == 'success'
        with:
          name: warehouse
          path: ${{ runner.temp }}/warehouse.tar.gpg
          retention-days: 30
          compression-level: 0
          overwrite: true

      # One failed entry fails the job, and the others are still published.
      - name: Write the summary
        id: summary
        if: ${{ !cancelled() && hashFiles('site/summary.md') != '' }}
        run: |
          cat site/summary.md >>"$GITHUB_STEP_SUMMARY"
          echo "has_site=true" >>"$GITHUB_OUTPUT"
      - uses: actions/upload-pages-artifact@v4
        if: ${{ !cancelled() && steps.summary.outputs.has_site == 'true' }}
        with:
          path: site

  deploy:
    needs: night
    if: ${{ !cancelled() && needs.night.outputs.has_site == 'true' }}
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v4
        id: pages
