#!/usr/bin/env bash
# Wraps the binaries that goreleaser left in dist as npm packages and an MCP bundle, writes the MCP
# registry's server.json, and checks each against its makers' own rules. It publishes nothing.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

tools=$root/.cache/packaging
npm install --prefix "$tools" --save-exact --ignore-scripts --no-audit --no-fund --loglevel error \
	@anthropic-ai/mcpb@2.1.2 ajv-cli@5.0.0 ajv-formats@3.0.1
PATH=$tools/node_modules/.bin:$PATH

version=$(node -p 'JSON.parse(fs.readFileSync("dist/metadata.json")).version')
versioned() { sed "s/\"0\.0\.0\"/\"$version\"/" "packaging/$1"; }
pack() { (cd "$1" && cp "$root/LICENSE" . && npm pack --loglevel error --pack-destination "$root/dist/npm"); }

mkdir -p dist/npm "$stage/npm" "$stage/mcpb/server"
versioned npm/package.json >"$stage/npm/package.json"
for binary in dist/deskhand_*/deskhand*; do
	IFS=_ read -r _ system processor _ <<<"$(dirname "$binary")"
	system=${system/windows/win32} processor=${processor/amd64/x64}
	platform=$system-$processor
	install -D -t "$stage/$platform" "$binary"
	# Windows on Arm runs the x64 binary, and a manifest cannot tell the two apart.
	[ "$platform" = win32-arm64 ] || cp -r "$stage/$platform" "$stage/mcpb/server"
	cat >"$stage/$platform/package.json" <<-EOF
		{
		  "name": "@deskhand/$platform",
		  "version": "$version",
		  "description": "The deskhand binary for $platform",
		  "license": "MIT",
		  "os": ["$system"],
		  "cpu": ["$processor"],
		  "preferUnplugged": true
		}
	EOF
	pack "$stage/$platform"
	(cd "$stage/npm" && npm pkg set "optionalDependencies.@deskhand/$platform=$version")
done
cp packaging/npm/deskhand.js README.md "$stage/npm"
pack "$stage/npm"

versioned mcpb/manifest.json >"$stage/mcpb/manifest.json"
cp packaging/mcpb/deskhand.sh "$stage/mcpb/server"
cp LICENSE "$stage/mcpb"
mcpb validate "$stage/mcpb/manifest.json"
mcpb pack "$stage/mcpb" "dist/deskhand_$version.mcpb" >/dev/null

versioned server.json >dist/server.json
registry=$(cd "$stage" && go mod download -json github.com/modelcontextprotocol/registry@v1.7.9 | node -p 'JSON.parse(fs.readFileSync(0)).Dir')
ajv validate --strict=false -c ajv-formats -s "$registry/internal/validators/schemas/2025-12-11.json" -d dist/server.json

(cd dist && sha256sum -- *.mcpb npm/*.tgz >>checksums.txt)
