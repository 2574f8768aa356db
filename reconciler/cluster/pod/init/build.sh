# Makes a layer by running the Environment's build command, which is this script's arguments.

make_layer() {
  mkdir "$TMPDIR/source"
  unpack_source "$TMPDIR/source"
  cd "$SRC_PKG"
  logged "$@" || fail $? "$(tail -n 20 "$log" | tail -c 2000)"
  [ "$(ls -A "$target")" ] || fail 1 "the build command wrote nothing to \$DEPLOY_PKG"
  [ -z "$GITFN_STORE" ] || upload_layer
}
