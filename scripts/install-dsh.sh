#!/usr/bin/env bash
# Installs DeepSeek Harness (dsh) for the end-to-end tests, all of it under .cache/dsh.
# The result is .cache/dsh/bin, which holds dsh, pnpm and a Node that is new enough for them.
# Needs Node 22 or later with npm on PATH, or else micromamba, to fetch Node from conda-forge.
set -euo pipefail

script=$(realpath "$0")
dir=$(dirname "$(dirname "$script")")/.cache/dsh
# Every version is named in this file, so its checksum says whether an install is current.
stamp=$(cksum <"$script")
if [ "$(cat "$dir/stamp" 2>/dev/null)" = "$stamp" ] && [ -x "$dir/bin/node" ] && [ -x "$dir/bin/dsh" ]; then
	exit 0
fi
rm -rf "$dir"
mkdir -p "$dir/bin" "$dir/app"

if node -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)' 2>/dev/null; then
	node=$(node -p process.execPath)
elif command -v micromamba >/dev/null; then
	micromamba create --yes --quiet --prefix "$dir/node" --override-channels --channel conda-forge nodejs=24
	node=$dir/node/bin/node
else
	echo "install-dsh: dsh needs Node 22 or later. Install it, or micromamba, and run this again." >&2
	exit 1
fi
ln -s "$node" "$dir/bin/node"
PATH=$dir/bin:$(dirname "$node"):$PATH

# npm takes many minutes to resolve dsh's tree, and pnpm one.
npm install --prefix "$dir/pnpm" --no-audit --no-fund --loglevel error pnpm@11.7.0
ln -s ../pnpm/node_modules/.bin/pnpm "$dir/bin/pnpm"

cd "$dir/app"
echo '{"private": true, "dependencies": {"@deepseek-ai/dsh": "0.1.0-rc.8"}}' >package.json
# This dsh does not boot with the later cordis releases that its version ranges admit.
cat >pnpm-workspace.yaml <<'YAML'
nodeLinker: hoisted
overrides:
  "@deepseek-ai/cordis": 4.0.1
  "@deepseek-ai/cordis-plugin-group": 1.0.1
  "@deepseek-ai/cordis-plugin-hmr": 1.0.16
  "@deepseek-ai/cordis-plugin-include": 1.0.6
  "@deepseek-ai/cordis-plugin-loader": 1.0.2
  "@deepseek-ai/cordis-plugin-timer": 1.1.3
YAML
pnpm install --no-frozen-lockfile --ignore-scripts --store-dir "$dir/store" --loglevel error
ln -s ../app/node_modules/.bin/dsh "$dir/bin/dsh"

echo "installed dsh $(dsh --version) in $dir/bin"
echo "$stamp" >"$dir/stamp"
