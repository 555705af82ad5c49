#!/usr/bin/env bash
# Installs DeepSeek Harness (dsh) for the end-to-end tests: install-dsh.sh [newest|oldest]...
# Each goes in .cache/dsh/NAME, with its command in bin. They are DeepSeek's own Python packages,
# which hold the whole program, Node included.
set -euo pipefail
cd "$(dirname "$0")/.."
dir=$PWD/.cache/dsh

# install NAME PACKAGE COMMAND... runs the command unless the folder holds that package already.
install() {
	local folder=$dir/$1 package=$2
	shift 2
	if [ "$(cat "$folder/stamp" 2>/dev/null)" != "$package" ]; then
		echo "Installing $package in .cache/dsh"
		rm -rf "$folder"
		mkdir -p "$folder"
		"$@" "$folder" "$package"
		echo "$package" >"$folder/stamp"
	fi
}
from_pypi() { python3 -m venv "$1" && "$1/bin/pip" install --quiet --disable-pip-version-check --only-binary :all: "$2"; }
# Its peers are left out, since it has to use those inside dsh.
from_npm() { npm install --prefix "$1" --legacy-peer-deps --ignore-scripts --no-audit --no-fund --loglevel error "$2"; }

scripts/install-packages.sh dsh
command -v npm >/dev/null || scripts/install-packages.sh node
for name in "${@:-newest}"; do
	case $name in
	newest) version=0.2.1rc2 ;;
	oldest) version=0.1.5rc1 ;;
	*) echo "install-dsh: name newest or oldest, not $name" >&2 && exit 1 ;;
	esac
	install "$name" "deepseek-harness-runtime-bin==$version" from_pypi
done
# dsh's register of computer-use providers is a package of its own.
install computer-use @deepseek-ai/dsh-computer-use@0.1.6-alpha.1 from_npm
