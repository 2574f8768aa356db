# Runs a language's steps in the source's folder. Each step prints "==> its title" first.
#
#   INSTALL_JOB       what to install, as JSON
#   INSTALL_REGISTRY  a folder with the keys of the package-registry Secret, if there is one
#   INSTALL_VERSIONS  a file with the versions to repeat; if there is none, the steps write it
#   INSTALL_MESSAGE   where to say why this failed
#   TMPDIR            an empty folder that the handler never sees
#
# The exit code is 65 if the project is to blame, and 1 if the cause may pass.

# git looks for its logins at home only.
prepare_git() {
  for name in .netrc .gitconfig; do
    if [ -f "$INSTALL_REGISTRY/$name" ]; then
      export HOME="$TMPDIR"
      cp "$INSTALL_REGISTRY/$name" "$HOME/$name"
      chmod 600 "$HOME/$name"
    fi
  done
  export GIT_TERMINAL_PROMPT=0
}

last_step() {
  sed -n '/^==> /h; /^==> /!H; ${x;p;}' "$log" >"$log.step"
  title=$(sed -n '1s/^==> //p' "$log.step")
}

run_steps() {
  prepare_git
  logged "$@" && return
  last_step
  if has_failed_in_script; then cause=script_errors; else cause=tool_errors; fi
  if is_refused; then code=65; else code=1; fi
  fail $code "${title:-the install} failed: $($cause | head -c 1500)$(remedy)"
}

# The tool has found the project at fault, so trying again would not help.
is_refused() {
  lags='ERR_PNPM_(OUTDATED_LOCKFILE|BROKEN_LOCKFILE|LOCKFILE_CONFIG_MISMATCH)'
  lags="$lags|since poetry.lock was last generated|^it is out of date, and lacks"
  excludes='ERR_PNPM_UNSUPPORTED_ENGINE|The engine ".*" is incompatible|^pyproject.toml asks for Python'
  grep -qE "$lags|$excludes" "$log.step"
}

has_failed_in_script() {
  grep -qE '^==> .* run [a-z]+$|[Cc]ommand failed|ELIFECYCLE|YN0009|Failed (to build|building)|subprocess-exited' "$log.step"
}

# A script gets the Function's secrets, and status is widely read. So of what it printed, only lines
# that speak of the source, a missing program or a git dependency go there.
script_errors() {
  safe='error TS[0-9]+:|sh: [^=]*: (command )?not found$|^[^ ]*: no such program is installed|Failed (to build|building wheel for) '
  safe="$safe|fatal: (could not read|Authentication failed|repository|unable to access)"
  grep -E "$safe" "$log.step" | sed -E 's/^(npm error|ERROR:|error:)? +//; s/ @ file:.*/`/' | head -n 4
  case $title in uv\ * | pip\ *) backend_errors ;; esac
  printf %s "a command failed, and its output is in the log"
}

# uv's own reasons, which it indents less than a backend's output, and the exception that ended that.
# An exception's text may hold a secret, unless it is one of the backends' own.
backend_errors() {
  sed -nE '/^  cause: (The build backend returned|Call to `)/d; s/^  cause: //p' "$log.step" | tail -n 2
  known='[A-Za-z]+ file does not exist|No module named|No file/folder found|Multiple top-level'
  known="$known|Unable to determine which files|.*unable to detect version|Description file .* not"
  sed -nE 's/^ +([a-z_.]+\.)?([A-Za-z]*(Error|Exception)(: .*)?)$/\2/p' "$log.step" | tail -n 1 |
    sed -E "\#^[A-Za-z]+: ($known)#!s/:.*//"
}

tool_errors() {
  prefix='^ *(ERROR:|npm error|npm ERR!) +'
  noise='^(A complete log|Log files were not|code |path /|location /)|for the full error'
  errors=$(sed -nE "s/$prefix//p" "$log.step" | sed -E "\\#$noise#d" | head -n 8)
  case $errors in
    # pip crashed, and the cause ends its traceback.
    *Exception:) sed '/^ *$/d' "$log.step" | tail -n 1 ;;
    '') sed -E "/$prefix|^(==> |Using CPython |Note that in CI |npm (error|warn|notice)| +at .*node_modules| *$)/d" "$log.step" | tail -n 12 ;;
    *) echo "$errors" ;;
  esac
}

remedy() {
  case $(cat "$log.step") in
    *'gyp ERR!'* | *"command '"*"cc' failed: No such"* | *"command '"*"++' failed: No such"* | \
      *"No such file or directory: '"*"cc'"* | *'Rust compiler'* | *'Unknown compiler'*)
      echo "; it needs a compiler: choose a version with a wheel or a prebuilt module," \
        "or use an Environment whose image has one" ;;
    *'could not read Username'*)
      echo "; give the package-registry Secret a .netrc with a login for that git host" ;;
    *ERR_PNPM_OUTDATED_LOCKFILE* | *ERR_PNPM_LOCKFILE_CONFIG_MISMATCH*)
      echo '; run `pnpm install` and commit the lock, or name your pnpm in packageManager' ;;
    '==> collectstatic'*) echo "; to leave it out, set spec.build to []" ;;
    *'(from versions: none)'*) echo "; check the name, and that the index can be reached" ;;
  esac
}
