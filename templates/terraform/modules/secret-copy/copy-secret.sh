#!/usr/bin/env bash
# Copies a Secret from one cluster to another. Its data passes through pipes, and is never printed.
set -euo pipefail

# shellcheck source=/dev/null
source "$(dirname "$0")/../../cluster.sh"
check_tools
: "${SECRET_NAME:?}" "${SECRET_NAMESPACE:?}" "${FROM_CLUSTER:?}" "${TO_CLUSTER:?}" "${SINGLE_USE:?}" "${TIMEOUT:?}"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
from_config=$(kubeconfig_for "$FROM_CLUSTER" "$scratch")
to_config=$(kubeconfig_for "$TO_CLUSTER" "$scratch")

from() { KUBECONFIG=$from_config kubectl --namespace "$SECRET_NAMESPACE" --request-timeout 30s "$@"; }
to() { KUBECONFIG=$to_config kubectl --namespace "$SECRET_NAMESPACE" --request-timeout 30s "$@"; }

if [[ $SINGLE_USE == true ]]; then
	# A peering token works once. If it was handed over and is gone from there, the dialer's cluster was rebuilt.
	handed_over=$(from get secret "$SECRET_NAME" --ignore-not-found --output 'jsonpath={.metadata.annotations.handed-over}')
	arrived=$(to get secret "$SECRET_NAME" --ignore-not-found --output name)
	if [[ -n $handed_over && -z $arrived ]]; then
		from delete secret "$SECRET_NAME"
	fi
fi

while true; do
	found=$(from get secret "$SECRET_NAME" --ignore-not-found --output name)
	[[ -z $found ]] || break
	((SECONDS < TIMEOUT)) || fail "The Secret $SECRET_NAMESPACE/$SECRET_NAME did not appear within $TIMEOUT seconds."
	sleep 2
done

# The labels go along, since Consul watches for tokens by label. A client-side apply would repeat the data in an annotation.
from get secret "$SECRET_NAME" --output json |
	jq '{ apiVersion, kind, type, data, metadata: (.metadata | { name, labels: (.labels // {}) }) }' |
	to apply --server-side --force-conflicts --field-manager secret-copy --filename -

if [[ $SINGLE_USE == true ]]; then
	from annotate secret "$SECRET_NAME" --overwrite handed-over=true
fi
