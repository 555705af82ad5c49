#!/usr/bin/env bash
# Runs a command in the root that install-wayland.sh built: in-wayland-root.sh COMMAND...
# It has its own mounts, processes and network, so all that it starts ends with it, and it cannot
# reach your desktop. It sees the checkout, and the command's own file, read-only.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
root=$checkout/.cache/wayland/root

# sway will not run as root.
options=(--unshare-all --uid 65534 --gid 65534 --die-with-parent --new-session)
for folder in usr etc var; do options+=(--ro-bind "$root/$folder" "/$folder"); done
for link in bin sbin lib lib64; do options+=(--symlink "usr/$link" "/$link"); done
options+=(--proc /proc --dev /dev --ro-bind /sys /sys --tmpfs /run --perms 1777 --tmpfs /tmp --perms 1777 --dir /tmp/.X11-unix)
options+=(--ro-bind "$checkout" "$checkout" --chdir "$PWD")
options+=(--clearenv --setenv PATH /usr/bin --setenv HOME /tmp --setenv LANG C.UTF-8)
for name in "${!DESKHAND_@}"; do options+=(--setenv "$name" "${!name}"); done
for file in "$1" "${DESKHAND_BINARY:-}"; do [[ $file != /* ]] || options+=(--ro-bind "$file" "$file"); done
[ -z "${DESKHAND_SHOTS:-}" ] || options+=(--bind "$DESKHAND_SHOTS" "$DESKHAND_SHOTS")
exec bwrap "${options[@]}" "$@"
