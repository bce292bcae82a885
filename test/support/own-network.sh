#!/bin/sh
# Stands in for node, and starts it in a network namespace that holds nothing but loopback.
[ "$(id -u)" -eq 0 ] && user= || user=--map-root-user
KEELSON_OWN_NETWORK=1 exec unshare $user --net sh -c 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"' sh "$KEELSON_NODE" "$@"
