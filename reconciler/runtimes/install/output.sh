# What an install or a build prints, and how it says why it failed.
log=$TMPDIR/log

fail() {
  printf '%s\n' "$2" >"$INSTALL_MESSAGE"
  printf '%s\n' "$2" >&2
  exit "$1"
}

# Runs a command, with its output both shown and in $log.
# Of a URL only the host is left: some registries take their token in the path.
logged() {
  { code=0; "$@" 2>&1 || code=$?; echo $code >"$log.code"; } |
    while IFS= read -r line || [ "$line" ]; do
      case $line in
        *://*) line=$(printf %s "$line" | sed -E 's|://[^/ ]*@|://|g; s|(://[^/? ]*)[/?][^ ]*|\1/...|g') ;;
      esac
      printf '%s\n' "$line"
    done | tee "$log"
  return "$(cat "$log.code")"
}

# pack FILE TAR-ARGUMENTS...
pack() {
  archive=$1
  shift
  { tar -cf - "$@" || touch "$TMPDIR/incomplete"; } | gzip -1 >"$archive" && [ ! -f "$TMPDIR/incomplete" ]
}
