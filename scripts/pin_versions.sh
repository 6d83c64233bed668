#!/usr/bin/env bash
# Rewrite constraints.txt, the exact versions that `make` installs. It needs uv. Pass --upgrade for the newest.
set -euo pipefail
cd "$(dirname "$0")/.."
uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
  --no-header --no-annotate --quiet --output-file constraints.txt "$@"
