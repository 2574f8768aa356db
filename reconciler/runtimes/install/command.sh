# Runs a command in the Function's folder, with the project's packages and their programs.
# Arguments: the language or "other", the source's folder, the Function's within it, the command.
set -eu
language=$1
cd "$2"
root=$PWD
cd "./$3"
shift 3
[ -w "${HOME-}" ] || export HOME="${TMPDIR:-/tmp}"

case $language in
  python)
    # As in a virtual environment, which PYTHONPATH alone is not: it runs no .pth file.
    if [ ! -f "$root/.function/sitecustomize.py" ]; then
      mkdir -p "$root/.function"
      cat >"$root/.function/sitecustomize.py" <<'PYTHON'
import os, site, sys
libraries = os.path.join(os.path.dirname(os.path.dirname(__file__)), ".local")
site.addsitedir(libraries)
folder = os.environ.get("FUNCTION_PATH", ".")
sys.path += [folder, os.path.join(folder, "src")]
if os.path.isfile(os.path.join(libraries, "sitecustomize.py")):
    import runpy
    runpy.run_path(os.path.join(libraries, "sitecustomize.py"))
PYTHON
    fi
    export FUNCTION_PATH="$PWD" PATH="$root/.local/bin:$PATH"
    export PYTHONPATH="$root/.function:$root/.local${PYTHONPATH:+:$PYTHONPATH}"
    ;;
  nodejs) export PATH="$PWD/node_modules/.bin:$root/node_modules/.bin:$PATH" ;;
esac

if ! command -v "$1" >/dev/null || { [ -f "$1" ] && [ -z "${1##*/*}" ] && [ ! -x "$1" ]; }; then
  message="$1: no such program is installed, or executable; correct the command, or add its"
  message="$message package to the dependencies"
  echo "$message" >&2
  termination_log=${FUNC_TERMINATION_LOG:-/dev/termination-log}
  { [ -z "${FUNC_TERMINATION_LOG-}" ] && [ ! -f "$termination_log" ]; } || echo "$message" >"$termination_log"
  exit 65
fi
exec "$@"
