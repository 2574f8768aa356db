# Builds a revision in the source's folder, where its libraries are. It follows run.sh.
#
#   BUILD_COMMAND    the command, quoted for a shell; empty if the language's steps build
#   BUILD_FOLDER     the Function's own folder within the source
#   BUILD_LIBRARIES  a pattern for the paths of the folders that an install fills, if it fills any
#
# The build may add words to the file $BUILD_OUTCOME, which status explains.
outcome=.function/build
output=$TMPDIR/output

libraries() { find . -path "$BUILD_LIBRARIES" -type d -prune 2>/dev/null; }

# run_build STEPS...: ends with code 66 if the build fails.
run_build() {
  libraries >"$TMPDIR/libraries"
  export BUILD_OUTCOME="$TMPDIR/outcome" BUILD_SOURCE="$PWD"
  echo built >"$BUILD_OUTCOME"
  : >"$TMPDIR/began"
  [ -z "$BUILD_COMMAND" ] || eval "set -- $BUILD_COMMAND"
  (
    prepare_git
    export PYTHONDONTWRITEBYTECODE=1
    # Next.js would report to its makers, and start a worker for each core of the node.
    export NEXT_TELEMETRY_DISABLED="${NEXT_TELEMETRY_DISABLED-1}"
    export CIRCLE_NODE_TOTAL="${CIRCLE_NODE_TOTAL-3}"
    logged "$@" && exit
    last_step
    fail 66 "${title:-the build} failed: $(script_errors | head -c 1500)$(remedy)"
  ) || exit
  for ending in py js mjs cjs; do
    [ ! -f "./$BUILD_FOLDER/handler.$ending" ] || echo handler >>"$BUILD_OUTCOME"
  done
  mkdir -p .function
  cp "$BUILD_OUTCOME" "$outcome"
}

# Writes $output: the source as the build left it, and what that changed among the libraries.
pack_output() {
  # A copy may keep its date. BusyBox knows no other.
  if find . -prune -cnewer . >/dev/null 2>&1; then changed=-cnewer; else changed=-newer; fi
  set -- -path '*/.next/cache' -prune -o
  while IFS= read -r folder; do
    set -- "$@" -path "$folder" -prune -o
    [ ! -d "$folder" ] ||
      find "$folder" -name .cache -prune -o ! -type d $changed "$TMPDIR/began" -print
  done <"$TMPDIR/libraries" >"$TMPDIR/names"
  find . "$@" ! -path . -print >>"$TMPDIR/names"
  export TAR_OPTIONS=--no-unquote
  pack "$output" --no-recursion -T "$TMPDIR/names" || fail 66 "what was built cannot be packed"
}

# Lays $output over the libraries, in place of any other file. Files get today's date.
unpack_output() {
  find . -path "$BUILD_LIBRARIES" -type d -prune -o ! -type d -exec rm -f {} + 2>/dev/null
  tar -xzomf "$output"
}
