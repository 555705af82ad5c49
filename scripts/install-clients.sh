#!/usr/bin/env bash
# Installs the official MCP clients for the end-to-end tests, under .cache/clients.
# The Inspector needs Node 22, so they run on the one that install-node.sh provides.
set -euo pipefail
cd "$(dirname "$0")/.."

# The sdk package speaks the 2025 protocols; its successor, client, also speaks 2026-07-28.
packages=(@modelcontextprotocol/{sdk@1.32.3,client@2.6.0,inspector@2.12.0})
dir=.cache/clients
scripts/install-node.sh
if [ "$(cat "$dir/stamp" 2>/dev/null)" = "${packages[*]}" ]; then
	exit 0
fi
mkdir -p "$dir"
PATH=$PWD/.cache/node/bin:$PATH
npm install --prefix "$dir" --save-exact --ignore-scripts --no-audit --no-fund --loglevel error "${packages[@]}"
echo "${packages[*]}" >"$dir/stamp"
