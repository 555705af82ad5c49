#!/usr/bin/env bash
# Installs Claude Code and Codex under .cache/hosts, for `make test-hosts`. Needs npm.
set -euo pipefail

dir=$(dirname "$(dirname "$(realpath "$0")")")/.cache/hosts
npm install --prefix "$dir" --no-audit --no-fund --loglevel error --save-exact \
	@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3
