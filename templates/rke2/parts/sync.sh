set -eu

# Only an API server knows what it accepts. It reads its audit policy after the authentication file,
# so a complaint about that missing policy means that the file has passed.
is_valid() {
  timeout 120 kube-apiserver --authentication-config="$WORK/candidate" --anonymous-auth=false \
    --audit-policy-file=/authentication-passed --audit-log-path=- \
    --etcd-servers=http://127.0.0.1:1 --endpoint-reconciler-type=none \
    --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port=16443 --cert-dir="$WORK" \
    --service-account-key-file="$WORK/apiserver.key" --service-account-signing-key-file="$WORK/apiserver.key" \
    --service-account-issuer="$SERVICE_ACCOUNT_ISSUER" >"$WORK/verdict" 2>&1 || true
  grep -q "audit policy.*authentication-passed" "$WORK/verdict"
}

trap 'exit 0' TERM
while true; do
  pause=5
  # The Secret can change at any moment, so what is judged and copied is a snapshot.
  if cat "$SOURCE" >"$WORK/candidate" 2>/dev/null && ! cmp -s "$WORK/candidate" "$TARGET"; then
    if is_valid; then
      # In place: the API server would never see a file that was renamed over this one.
      cat "$WORK/candidate" >"$TARGET"
      echo "Copied the Secret to the host."
    else
      echo "Refused the Secret, and left the host's file alone:"
      grep -E 'command failed|^Error' "$WORK/verdict" || tail -n 5 "$WORK/verdict"
      pause=60
    fi
  fi
  while [ "$pause" -gt 0 ]; do
    sleep 1
    pause=$((pause - 1))
    cmp -s "$SOURCE" "$WORK/candidate" || break
  done
done
