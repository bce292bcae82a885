#!/bin/sh
# Asks a server behind basic auth for a page, and judges the answer.
#
#   probe.sh [-s SERVER] -p PORT [-H HOST] [-F FORWARDED_PROTO] [-t SECONDS] [-u USER -f PASSWORD_FILE] CHECK PATH
#
#   serves    the page gives 2xx, with the credentials if there are any
#   answers   without credentials, the page gives 2xx, 3xx or 401
#   guarded   the page gives 401 without credentials, and 2xx with them
#
# What a failing probe prints is copied into a pod event, so never print the credentials or use set -x.
set -eu

fail() {
	echo "$*" >&2
	exit 1
}

server=127.0.0.1 port='' host='' proto=http seconds=3 user='' password_file=''
while getopts s:p:H:F:t:u:f: option; do
	case $option in
	s) server=$OPTARG ;;
	p) port=$OPTARG ;;
	H) host=$OPTARG ;;
	F) proto=$OPTARG ;;
	t) seconds=$OPTARG ;;
	u) user=$OPTARG ;;
	f) password_file=$OPTARG ;;
	*) exit 2 ;;
	esac
done
shift $((OPTIND - 1))
check=${1:?name a check} path=${2:?name a path}
: "${port:?give -p PORT}" "${host:=$server:$port}"

# Each client takes one header line as its argument, and prints the status of the first response.

with_curl() {
	printf '%s\n' "$1" | curl --disable --silent --show-error --noproxy '*' --max-time "$seconds" \
		--user-agent probe.sh --header "Host: $host" --header "X-Forwarded-Proto: $proto" --header @- \
		--output /dev/null --write-out '%{http_code}' "http://$server:$port$path"
}

with_bash() {
	# shellcheck disable=SC2016 # bash expands these
	printf '%s\r\n' "GET $path HTTP/1.0" "Host: $host" "X-Forwarded-Proto: $proto" "User-Agent: probe.sh" "$1" "" |
		bash -c 'exec 3<>"/dev/tcp/$1/$2" && cat >&3 && read -r -t "$3" _ code _ <&3 && echo "${code:0:3}"' \
			probe.sh "$server" "$port" "$seconds"
}

# BusyBox wget always follows a redirect, header and all. With the server as its proxy, it can reach no other host.
with_wget() {
	no_proxy='' http_proxy="http://$server:$port" https_proxy="http://$server:$port" \
		timeout "$seconds" wget -S -Y on -U probe.sh --header "X-Forwarded-Proto: $proto" --header "$1" \
		-O /dev/null "http://$host$path" 2>&1 |
		sed -n 's|^ *HTTP/[0-9.]* \([0-9]*\).*|\1|p' | head -n 1
}

# No HTTP client is in every image, so the probe takes the first that it finds. (probe-auth/probe-client)
for client in curl bash wget none; do
	if command -v "$client" >/dev/null; then break; fi
done
[ "$client" != none ] || fail "The image has none of curl, bash and wget. Add one, or choose another probes.mode."

ask() {
	status=$("with_$client" "$1") && [ -n "$status" ] || fail "No answer from $server:$port within $seconds s."
}

ask_anonymously() {
	ask 'Accept: */*'
}

expect_page() {
	if [ -n "$user" ]; then
		password=$(cat "$password_file")
		# echo would add a newline to the password, and base64 wraps long lines.
		ask "Authorization: Basic $(printf '%s:%s' "$user" "$password" | base64 | tr -d '\n')"
	else
		ask_anonymously
	fi
	case $status in
	2??) ;;
	# A redirect can be answered before the password is checked, so the probe counts it as a failure. (probe-auth/redirect)
	3??) fail "GET $path gave $status. Probe a path that answers 200 itself, or set probes.host or probes.forwardedProto." ;;
	401) fail "GET $path gave 401: the server does not accept the password of \"$user\"." ;;
	*) fail "GET $path gave $status." ;;
	esac
}

case $check in
serves)
	expect_page
	;;
answers)
	ask_anonymously
	case $status in
	2?? | 3?? | 401) ;;
	*) fail "GET $path gave $status." ;;
	esac
	;;
guarded)
	ask_anonymously
	[ "$status" = 401 ] || fail "GET $path gave $status without credentials, not 401."
	expect_page
	echo "GET $path gave 401 without credentials and $status with them."
	;;
*)
	fail "There is no check \"$check\"."
	;;
esac
