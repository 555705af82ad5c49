#!/usr/bin/env bash
# Puts a Node of version 22 or later, and its npm, in .cache/node/bin: the one on PATH if it is
# new enough, or else conda-forge's, through micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
dir=$PWD/.cache/node

new_enough() { "$1" -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)' 2>/dev/null; }

if new_enough "$dir/bin/node"; then
	exit 0
fi
rm -rf "$dir"
if new_enough node && command -v npm >/dev/null; then
	mkdir -p "$dir/bin"
	ln -s "$(node -p process.execPath)" "$(command -v npm)" "$dir/bin"
elif command -v micromamba >/dev/null; then
	echo "Installing Node from conda-forge in .cache"
	micromamba create --yes --quiet --prefix "$dir" --override-channels --channel conda-forge nodejs=24
else
	echo "install-node: the MCP Inspector needs Node 22 or later. Install it, or micromamba, and run this again." >&2
	exit 1
fi
