# Builds a revision in the source's folder, where its libraries are. It follows run.sh.
#
#   BUILD_COMMAND    the command, quoted for a shell; empty if the language's steps build
#   BUILD_FOLDER     the Function's own folder within the source
#   BUILD_LIBRARIES  the name of the folders that an install fills, if there are any
#
# The build may add words to .function/build, which status explains.
outcome=.function/build
output=$TMPDIR/output

libraries() { find . -name "${BUILD_LIBRARIES:-/}" -type d -prune 2>/dev/null; }

# run_build STEPS...: ends with code 66 if the build fails.
run_build() {
  libraries >"$TMPDIR/libraries"
  mkdir -p .function
  : >"$outcome"
  : >"$TMPDIR/began"
  [ -z "$BUILD_COMMAND" ] || eval "set -- $BUILD_COMMAND"
  (
    prepare_git
    export BUILD_OUTCOME="$PWD/$outcome" PYTHONDONTWRITEBYTECODE=1
    # Next.js would report to its makers, and start a worker for each core of the node.
    export NEXT_TELEMETRY_DISABLED="${NEXT_TELEMETRY_DISABLED-1}"
    export CIRCLE_NODE_TOTAL="${CIRCLE_NODE_TOTAL-3}"
    logged "$@" && exit
    last_step
    fail 66 "${title:-the build} failed: $(script_errors | head -c 1500)$(remedy)"
  ) || exit
  for ending in py js mjs cjs; do
    [ ! -f "./$BUILD_FOLDER/handler.$ending" ] || echo handler >>"$outcome"
  done
}

# Writes $output: the source as the build left it, and what that changed among the libraries.
pack_output() {
  set -- -path '*/.next/cache' -prune -o
  while IFS= read -r folder; do
    set -- "$@" -path "$folder" -prune -o
    [ ! -d "$folder" ] ||
      find "$folder" -name .cache -prune -o ! -type d -newer "$TMPDIR/began" -print
  done <"$TMPDIR/libraries" >"$TMPDIR/names"
  find . "$@" ! -path . -print >>"$TMPDIR/names"
  pack "$output" --no-recursion -T "$TMPDIR/names" || fail 66 "what was built cannot be packed"
}

# Lays $output over the libraries, in place of any other file. Files get today's date.
unpack_output() {
  find . -name "${BUILD_LIBRARIES:-/}" -type d -prune -o ! -type d -exec rm -f {} + 2>/dev/null
  tar -xzomf "$output"
}
