# Calls to the store. The routes are described in reconciler/store/routes.py.

# transfer URL SECONDS [FILE]: GET, or PUT the file, and give up after that long a silence.
# Prints the HTTP status if the whole answer came, and leaves its body in $answer.
transfer() {
  token=$GITFN_MOUNTS/store/token
  if has curl; then
    code=$(printf 'Authorization: Bearer %s\n' "$(cat "$token")" |
      curl -q -s --noproxy '*' -H @- -H Expect: --connect-timeout "$2" -y "$2" -Y 1 \
        -w '%{http_code}' -o "$answer" ${3:+-T "$3"} "$1") && echo "$code"
  elif [ "${GITFN_TRANSFER_PY-}" ] && has python3; then
    python3 -ISc "$GITFN_TRANSFER_PY" "$1" "$2" "$token" "$answer" "${3-}"
  elif [ "${GITFN_TRANSFER_JS-}" ] && has node; then
    NODE_OPTIONS='' node -e "$GITFN_TRANSFER_JS" "$1" "$2" "$token" "$answer" "${3-}"
  else
    echo "to call it, the image needs curl, python3 or node" >"$answer"
    echo nothing
  fi
}

# ask PATH SECONDS [FILE]: sets $status, to nothing if there was no answer.
ask() {
  rm -f "$answer"
  status=$({ transfer "$GITFN_STORE/$1${3:+?sha256=$(sha256 <"$3")}" "$2" "${3-}" || :; } 2>/dev/null)
}

last_answer() {
  case $status in
    '') echo "the store did not answer" ;;
    *) echo "the store answered $status: $(head -c 300 "$answer")" ;;
  esac
}
