#!/usr/bin/env bash
# Builds the Debian 13 root in which the Wayland tests run: install-wayland.sh [kde]
# It goes in .cache/wayland, as plain files of yours with nothing mounted in them.
set -euo pipefail
cd "$(dirname "$0")/.."
dir=$PWD/.cache/wayland

scripts/install-packages.sh wayland
lists=(scripts/packages/wayland-root.txt)
[ "${1:-}" != kde ] || lists+=(scripts/packages/wayland-kde.txt)
wanted=$(sed 's/#.*//' "${lists[@]}" | xargs -n1 | sort)
[ ! -f "$dir/stamp" ] || [ -n "$(comm -23 <(echo "$wanted") "$dir/stamp")" ] || exit 0

# The mirror is this machine's own. Where apt knows none, as on Ubuntu, mmdebstrap has a default.
# shellcheck disable=SC2016
mapfile -t mirror < <(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Identifier: Packages' | sed -n 1p)
options=(--quiet --mode=unshare --variant=apt --format=tar --include="$(paste -sd, <<<"$wanted")")
eval "$(apt-config shell proxy Acquire::http::Proxy)"
[ -z "${proxy:-}" ] || options+=(--aptopt="Acquire::http::Proxy \"$proxy\"")
options+=(--aptopt='Acquire::Retries "3"' --dpkgopt=force-unsafe-io)
for folder in doc man help locale; do
	options+=(--dpkgopt="path-exclude=/usr/share/$folder/*")
done

echo "Building a Debian 13 root in .cache/wayland, which takes a few minutes"
rm -rf "$dir"
mkdir -p "$dir/root"
mmdebstrap "${options[@]}" trixie - "${mirror[@]}" | tar -x -C "$dir/root" --no-same-owner --exclude='./dev/*'
echo "$wanted" >"$dir/stamp"
