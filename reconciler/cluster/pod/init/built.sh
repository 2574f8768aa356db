# Fills the folder of a revision that has a build: its libraries, and the build's output over them.
#
#   GITFN_TOOLS, GITFN_TOOLS_IS_WHOLE, GITFN_TOOLS_JOB   the layer that the build runs with
#   GITFN_BUILD_JOB                                      what the steps are told, if they build

fill_built() {
  if fetch_layer "$GITFN_OUTPUT" && gzip -t "$answer"; then
    echo "Took what was built from the store"
    mv "$answer" "$output"
    fill_libraries "$@"
  else
    make_output "$@"
    if [ "$GITFN_TOOLS" != "$GITFN_LAYER" ]; then
      empty "$target"
      fill_libraries "$@"
    fi
  fi
  cd "$target"
  unpack_output
  cat "$outcome" >"$INSTALL_MESSAGE"
}

# The output has the source.
fill_libraries() {
  [ -z "$GITFN_LAYER" ] || download_layer || make_layer "$@"
}

make_output() {
  (
    export GITFN_LAYER="$GITFN_TOOLS" INSTALL_JOB="$GITFN_TOOLS_JOB"
    GITFN_LAYER_IS_WHOLE=$GITFN_TOOLS_IS_WHOLE
    fill "$@"
    cd "$target"
    export INSTALL_JOB="$GITFN_BUILD_JOB"
    run_build "$@"
    pack_output
    # Settings may load once a Secret has been mended, which changes no key.
    [ -z "$GITFN_STORE" ] || grep -q settings-fail "$outcome" || put_layer "$GITFN_OUTPUT" "$output"
  )
}
