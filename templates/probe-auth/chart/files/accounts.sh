#!/bin/sh
# Writes FOLDER/htpasswd: the site's users, then the probe account.
#
#   accounts.sh [-w] -u USER [-f PASSWORD_FILE] FOLDER [USERS_FILE...]
#
#   -w   keep running, and write it again whenever an input changes; Apache reads it on every request
#   -f   without this, the probe account keeps the password that an earlier run gave it
set -eu
umask 027
export LC_ALL=C

watch=false user='' password_file=''
while getopts wu:f: option; do
	case $option in
	w) watch=true ;;
	u) user=$OPTARG ;;
	f) password_file=$OPTARG ;;
	*) exit 2 ;;
	esac
done
shift $((OPTIND - 1))
folder=${1:?name a folder}
: "${user:?give -u USER}"
shift

refuse() {
	echo "$*" >&2
	return 1
}

hash_password() {
	password=$(cat "$password_file") || return
	case $password in
	'') refuse "The probe's password is empty." || return ;;
	*[[:cntrl:]]*) refuse "The probe's password holds a line break or another control character." || return ;;
	esac
	[ "${#password}" -le 72 ] || refuse "The probe's password is over 72 bytes, and bcrypt ignores the rest." || return
	# A password's hash has a random salt, so it is made in the pod and two renders stay identical. (probe-auth/stable-render)
	account=$(printf '%s\n' "$password" | htpasswd -niB "$user") || return
	printf '%s\n' "$account" >"$folder/account"
}

# Apache takes the first line for a name, so an older line for the probe account is left out.
site_users() {
	for file; do
		[ -f "$file" ] && [ -r "$file" ] || refuse "Cannot read the site's users from $file as user $(id -u)." || return
		while IFS= read -r line || [ -n "$line" ]; do
			[ "${line%%:*}" = "$user" ] || printf '%s\n' "$line"
		done <"$file"
	done
}

write() {
	[ -z "$password_file" ] || hash_password || return
	{ site_users "$@" && cat "$folder/account"; } >"$folder/htpasswd.new" || return
	mv -f "$folder/htpasswd.new" "$folder/htpasswd" && echo "Wrote $folder/htpasswd."
}

if ! $watch; then
	write "$@"
	exit
fi

# The Apache images stop their containers with SIGWINCH.
trap 'exit 0' TERM INT WINCH
seen="nothing yet"
while :; do
	inputs=$(cat /dev/null ${password_file:+"$password_file"} "$@" 2>&1) || true
	if [ "$inputs" != "$seen" ]; then
		write "$@" || echo "The password file stays as it was." >&2
		seen=$inputs
	fi
	sleep 2 &
	wait $!
done
