#!/bin/sh
# Runs a command as a container would: container.sh IMAGE USER [SOURCE:TARGET:ro|rw...] -- COMMAND...
# It must be inside a new mount namespace. IMAGE becomes the read-only root, with this machine's /usr as /host.
set -eu
image=$1 user=$2
shift 2

mount --bind -o ro /usr "$image/host"
for device in null urandom; do mount --bind "/dev/$device" "$image/dev/$device"; done
while [ "$1" != -- ]; do
  target=${1#*:}
  mount --bind -o "${1##*:}" "${1%%:*}" "$image${target%:*}"
  shift
done
shift
exec chroot --userspec="$user:$user" --groups="$user" "$image" /host/bin/env -i PATH=/usr/local/bin:/bin "$@"
