#!/bin/sh
# What action.yml runs: finds the base, annotates the findings, and writes the job's summary.
set -eu

has() { git rev-parse --quiet --verify "$1^{commit}" >/dev/null; }
fetch() { git fetch --quiet --no-tags --no-recurse-submodules "$@"; }

# A job that kept no credentials cannot fetch, and may have the branch already.
branch() {
  has "refs/remotes/origin/$1" || fetch origin "+refs/heads/$1:refs/remotes/origin/$1" || true
  base=origin/$1
}

# actions/checkout takes one commit unless it is told otherwise. If this fails, troth says what it lacks.
if [ "$(git rev-parse --is-shallow-repository)" = true ]; then fetch --unshallow origin "$(git rev-parse HEAD)" || true; fi

before=${TROTH_ACTION_BEFORE-}
if [ -n "${TROTH_ACTION_BASE-}" ]; then
  base=$TROTH_ACTION_BASE
  has "$base" || branch "${base#origin/}"
elif [ -n "${GITHUB_BASE_REF-}" ]; then
  branch "$GITHUB_BASE_REF"
elif [ -n "$before" ] && { has "$before" || fetch origin "$before" 2>/dev/null; }; then
  base=$before
else
  # The first push of a branch has nothing before it.
  branch "$TROTH_ACTION_TRUNK"
fi

exec node "$GITHUB_ACTION_PATH/dist/troth.cjs" check --project "${TROTH_ACTION_PROJECT:-.}" --base "$base" \
  --format github --summary "$GITHUB_STEP_SUMMARY"
