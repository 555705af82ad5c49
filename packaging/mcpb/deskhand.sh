#!/bin/sh
# A manifest can choose a command by system, but not by processor.
case $(uname -s) in Darwin) system=darwin ;; *) system=linux ;; esac
case $(uname -m) in arm64 | aarch64) processor=arm64 ;; *) processor=x64 ;; esac
binary=$(dirname "$0")/$system-$processor/deskhand
# Some hosts unpack a bundle without its files' modes.
[ -x "$binary" ] || chmod u+x "$binary"
exec "$binary" "$@"
