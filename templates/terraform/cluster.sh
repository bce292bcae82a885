# shellcheck shell=bash
# Gives kubectl the same way into a cluster as Terraform's providers have. Sourced, not run.

fail() {
	echo "$*" >&2
	exit 1
}

check_tools() {
	local name
	for name in kubectl jq; do
		command -v "$name" >/dev/null || fail "$name is not on PATH. Install it and run this again."
	done
	for name in KUBE_CONFIG_PATHS KUBE_HOST KUBE_TOKEN; do
		[[ -z ${!name:-} ]] || fail "Unset $name. The providers apply it to every cluster, and kubectl to none."
	done
}

# Prints the path of a kubeconfig whose current context is the cluster, given as an entry of local.clusters in JSON.
# It is written to the given folder, which keeps a token out of the process list.
kubeconfig_for() {
	local cluster=$1 folder=$2 file
	file=$(mktemp "$folder/kubeconfig.XXXXXX")
	jq --arg here "$PWD" '
		{ apiVersion: "v1", kind: "Config", "current-context": (.config_context // "cluster") }
		+ if .config_context then {} else {
			contexts: [{ name: "cluster", context: { cluster: "cluster", user: "user" } }],
			clusters: [{ name: "cluster", cluster: {
				server: .host,
				"certificate-authority-data": (.cluster_ca_certificate | @base64)
			} }],
			users: [{ name: "user", user: (if .exec then { exec: (.exec | {
				apiVersion: .api_version,
				command: (if .command | test("^[^/].*/") then "\($here)/\(.command)" else .command end),
				args,
				env: (.env | to_entries | map({ name: .key, value })),
				interactiveMode: "Never"
			}) } else { token } end) }]
		} end' <<<"$cluster" >"$file" || return
	# kubectl merges a list of files, and takes the current context from the first.
	jq --raw-output --arg file "$file" '[$file, .config_path // empty] | join(":")' <<<"$cluster"
}
