# shellcheck shell=bash
# What ./dev says.

say() { echo "dev: $*" >&2; }

# 2 is shapefuzz's own status for a job that could not be done: 1 would mean a finding.
die() {
  say "$*"
  exit 2
}

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    echo "$output" >&2
    return 1
  }
}
