#!/bin/sh
# Finds troth and a runtime for it, then runs one git hook. Written by `troth init`.
# Usage: troth.sh <project folder> <hook> [the hook's arguments]
project=$1
hook=$2
shift 2

if [ "${TROTH-}" = 0 ]; then
  case $hook in pre-*) echo "troth: TROTH=0, so the $hook gates did not run" >&2 ;; esac
  exit 0
fi

fail() {
  echo "troth: $1" >&2
  echo "  $2  (to go on unchecked this once: TROTH=0 git …)" >&2
  case $hook in post-*) exit 0 ;; *) exit 2 ;; esac
}

recorded_bundle=
recorded_runtime=
if [ -d .git ]; then common=.git; else common=$(git rev-parse --git-common-dir); fi
if [ -f "$common/troth/location" ]; then
  { read -r recorded_bundle && read -r recorded_runtime; } <"$common/troth/location"
fi

entry=
for bundle in "$project/node_modules/troth/dist" node_modules/troth/dist "$recorded_bundle"; do
  if [ -f "$bundle/hook.cjs" ]; then
    entry=$bundle/hook.cjs
    break
  fi
done
[ -n "$entry" ] || fail "the $hook hook cannot find troth" "Install it, then run: troth init"

for runtime in node "$recorded_runtime" bun deno; do
  command -v "$runtime" >/dev/null 2>&1 || continue
  case $runtime in
  *deno | *deno.exe) exec "$runtime" run --allow-all "$entry" "$project" "$hook" "$@" ;;
  *) exec "$runtime" "$entry" "$project" "$hook" "$@" ;;
  esac
done
fail "the $hook hook found no Node, Bun or Deno" "Put one on the PATH, then run: troth init"
