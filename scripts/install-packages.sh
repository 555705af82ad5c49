#!/usr/bin/env bash
# Installs whatever is missing of the named lists in scripts/packages.
# A line "a|b" is for a package that Debian and Ubuntu, or their releases, name differently.
set -euo pipefail
cd "$(dirname "$0")/packages"

wanted=$(sed 's/#.*//' "${@/%/.txt}")
if ! command -v apt-get >/dev/null; then
	echo "This is not Debian or Ubuntu. Make sure that you have the likes of: $(xargs <<<"$wanted")" >&2
	exit 0
fi

installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
missing=()
for choices in $wanted; do
	grep -qxF "${choices//|/$'\n'}" <<<"$installed" || missing+=("$choices")
done
[ ${#missing[@]} -gt 0 ] || exit 0

echo "Installing with apt-get: ${missing[*]}"
apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet=2 -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0)
# Small images tell dpkg to leave translations out, and the tests read applications in many languages.
apt+=(-o 'DPkg::Options::=--path-include=/usr/share/locale/*')
if [ "$(id -u)" != 0 ]; then
	if ! command -v sudo >/dev/null; then
		echo "There is no sudo. As root, run: $(dirname "$PWD")/install-packages.sh $*" >&2
		exit 1
	fi
	apt=(sudo "${apt[@]}")
fi
# One broken third-party source fails the update, though the lists that matter are fine.
"${apt[@]}" update || echo "apt-get update failed; going on with the package lists as they are." >&2
"${apt[@]}" satisfy --no-install-recommends --no-remove "${missing[@]}" >/dev/null
