#!/usr/bin/env bash
# Puts the named development tools in .cache/bin. One of the right version on PATH is used as it is.
set -euo pipefail
cd "$(dirname "$0")/.."
bin=$PWD/.cache/bin
mkdir -p "$bin"

is_version() { [[ $("$1" --version 2>/dev/null) =~ (^|[^0-9.])"$2"([^0-9.]|$) ]]; }

for tool; do
	case $tool in
	golangci-lint) package=github.com/golangci/golangci-lint/v2/cmd/golangci-lint version=2.12.2 ;;
	actionlint) package=github.com/rhysd/actionlint/cmd/actionlint version=1.7.12 ;;
	goreleaser) package=github.com/goreleaser/goreleaser/v2 version=2.11.2 ;;
	*) echo "install-tool: no such tool: $tool" >&2 && exit 1 ;;
	esac
	stamp=$bin/.$tool-$version
	if [ -x "$bin/$tool" ] && [ -e "$stamp" ]; then
		continue
	fi
	rm -f "$bin/$tool" "$bin/.$tool"-*
	if is_version "$tool" "$version"; then
		ln -s "$(command -v "$tool")" "$bin/$tool"
	elif [ "$tool" != actionlint ] && command -v micromamba >/dev/null; then
		echo "Installing $tool $version from conda-forge in .cache" # these take minutes to compile
		micromamba create --yes --quiet --prefix "$PWD/.cache/$tool" --override-channels --channel conda-forge "$tool=$version"
		ln -s "../$tool/bin/$tool" "$bin/$tool"
	else
		echo "Building $tool $version in .cache/bin"
		GOBIN=$bin go install "$package@v$version"
	fi
	touch "$stamp"
done
