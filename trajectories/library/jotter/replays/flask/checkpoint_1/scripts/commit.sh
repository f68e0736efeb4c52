#!/bin/sh
# Commits every change in the project.
set -eu
if [ $# -ne 1 ]; then
    echo "usage: scripts/commit.sh MESSAGE" >&2
    exit 2
fi
cd "$(dirname "$0")/.."
git config core.hooksPath .githooks
git add -A
git commit -m "$1"
