# Makes a layer by running the install steps, which are this script's arguments.
export INSTALL_REGISTRY="$GITFN_MOUNTS/registry" INSTALL_VERSIONS="$TMPDIR/versions"
versions=$INSTALL_VERSIONS

make_layer() {
  # Versions that a pod of this layer resolved before, if any did.
  [ ! -f "$GITFN_MOUNTS/versions/versions.gz" ] || cp "$GITFN_MOUNTS/versions/versions.gz" "$versions.gz"
  install_once "$@"
  [ "$GITFN_STORE" ] || return 0
  [ -f "$versions.gz" ] || gzip -n <"$versions" >"$versions.gz"
  ask "versions/$GITFN_LAYER" "$patience" "$versions.gz"
  case $status in
    200) ;;
    409)
      echo "Another pod resolved other versions first: installing those"
      mv "$answer" "$versions.gz"
      empty "$target"
      install_once "$@"
      ;;
    # A layer whose versions are not on record could not be made again.
    *) echo "The versions and the layer are not kept: $(last_answer)"; return 0 ;;
  esac
  upload_layer
}

install_once() {
  [ ! -f "$versions.gz" ] || gzip -dc "$versions.gz" >"$versions"
  unpack_source "$target"
  cd "$target"
  run_steps "$@"
}
