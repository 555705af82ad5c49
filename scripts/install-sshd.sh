#!/usr/bin/env bash
# Unpacks the system's OpenSSH server in .cache/sshd. Installing it would open this machine to the network.
set -euo pipefail
cd "$(dirname "$0")/.."
[ ! -x .cache/sshd/usr/sbin/sshd ] || exit 0
mkdir -p .cache/sshd
cd .cache/sshd
apt-get --quiet=2 download openssh-server
dpkg-deb --extract openssh-server_*.deb .
