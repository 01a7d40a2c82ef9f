#!/bin/sh
# Written by `troth init`. Runs troth for one git hook, unless that hook has nothing to do.
# Usage: troth.sh <project folder> <hook> [the hook's arguments]
#        troth.sh <bundle folder> run [a troth command line]
project=$1
hook=$2
shift 2

# Hints start troth the way this clone can, from the folder in which git was run.
troth=troth
if [ -f .troth/troth ]; then
  troth=.troth/troth
  below=${GIT_PREFIX-}
  while [ "$below" != "${below#*/}" ]; do below=${below#*/} troth=../$troth; done
  troth="sh $troth"
elif [ -d node_modules/troth ] || [ -d "$project/node_modules/troth" ]; then
  troth="npx troth"
fi

fail() {
  echo "troth: $1" >&2
  [ "$hook" = run ] || printf '  %s\n' "$2" "To go on unchecked this once:  TROTH=0 git …" >&2
  case $hook in post-*) exit 0 ;; *) exit 2 ;; esac
}

# Replaces this shell with the first runtime that is found, running the script $1.
launch() {
  case $recorded_runtime in *deno | *deno.exe | *bun | *bun.exe) chosen=$recorded_runtime ;; *) chosen= ;; esac
  for runtime in "${TROTH_RUNTIME-}" "$chosen" node "$recorded_runtime" bun deno /opt/homebrew/bin/node \
    /usr/local/bin/node "${HOME-}/.volta/bin/node" "${HOME-}/.bun/bin/bun" "${HOME-}/.deno/bin/deno"; do
    if [ -z "$runtime" ] || ! command -v "$runtime" >/dev/null 2>&1; then
      [ -z "${TROTH_RUNTIME-}" ] || fail "TROTH_RUNTIME is $TROTH_RUNTIME, which is no program" "Correct or unset it."
      continue
    fi
    # A GUI client's PATH lacks what the tests need too, so it gets the one that `troth init` saw.
    if [ "$runtime" = "$recorded_runtime" ] && ! command -v "${runtime##*/}" >/dev/null 2>&1; then
      PATH=$PATH${recorded_path:+:$recorded_path}
    fi
    case $runtime in
    *deno | *deno.exe) DENO_NO_UPDATE_CHECK=1 exec "$runtime" run --no-config --no-lock --allow-all "$@" ;;
    *bun | *bun.exe) exec "$runtime" --no-install --no-env-file "$@" ;;
    *) exec "$runtime" "$@" ;;
    esac
  done
  fail "found no Node, Bun or Deno" "Put one on the PATH, then run: $troth init"
}

recorded_bundle=
recorded_runtime=
recorded_path=
[ "$hook" != run ] || launch "$project/troth.cjs" "$@"

if [ "${TROTH-}" = 0 ]; then
  case $hook in pre-*) echo "troth: TROTH=0, so the $hook gates did not run" >&2 ;; esac
  exit 0
fi

if [ -d .git ] && [ -z "${GIT_DIR-}" ]; then
  git_dir=.git
  common_dir=.git
else
  git_dir=$(git rev-parse --git-dir)
  common_dir=$(git rev-parse --git-common-dir)
fi
knowledge_base=$project/knowledge-base

# A sparse checkout may hide the folder, and a commit may be deleting it.
has_knowledge_base() {
  [ -d "$knowledge_base" ] || git cat-file -e "HEAD:./$knowledge_base" 2>/dev/null
}

# Before the first commit there is no HEAD, so git fails, which counts as a change.
is_staged() {
  ! git --literal-pathspecs diff-index --cached --quiet --ignore-submodules=none HEAD "$@" 2>/dev/null
}

# An amend keeps the records of the commit that it replaces, which may lie under an artifact commit.
adds_record_to() {
  ! git --literal-pathspecs diff-index --cached --quiet --diff-filter=A "$1" -- "$knowledge_base/intents" 2>/dev/null
}

may_add_a_commit() {
  for marker in rebase-merge rebase-apply CHERRY_PICK_HEAD REVERT_HEAD sequencer BISECT_LOG; do
    [ ! -e "$git_dir/$marker" ] || return 1
  done
  has_knowledge_base && git symbolic-ref --quiet HEAD >/dev/null
}

last_reflog_subject() {
  git log --walk-reflogs --no-show-signature -1 --format=%gs HEAD -- 2>/dev/null
}

# A clean revert leaves no marker file, and a fast-forward runs post-merge too. Only the reflog tells them apart.
made_a_commit() {
  case $hook:$(last_reflog_subject) in
  *:commit*": fixup! "* | *:commit*": squash! "* | *:commit*": amend! "*) return 1 ;;
  *":commit: "* | *":commit (initial): "* | *":commit (merge): "* | post-commit:) ;;
  post-merge:*": Merge made by "* | post-merge:*": In-index merge"* | *":troth: generated files") ;;
  *) return 1 ;;
  esac
}

# pre-commit keeps a copy of the index, if it knows that the generated files in it are current.
is_settled() {
  [ -f "$git_dir/troth/settled" ] && read -r settled <"$git_dir/troth/settled" &&
    [ "$settled" = "$project" ] && ! (export GIT_INDEX_FILE="$git_dir/troth/settled-index" && is_staged)
}

# The gate leaves a mark that the hook after the commit uses up. Git gives both the same GIT_AUTHOR_DATE, which tells
# this commit's mark from that of one that was given up.
mark=${project#.}
while [ "$mark" != "${mark#*/}" ]; do mark=${mark%%/*}+${mark#*/}; done
mark=$git_dir/${mark}troth-gated

name_if_ungated() {
  seen=
  if [ -s "$mark" ]; then read -r seen <"$mark" && true >"$mark"; fi
  case $seen in seen | "seen ${GIT_AUTHOR_DATE-}") return ;; esac
  case $hook:$(last_reflog_subject) in
  "post-commit:commit: "* | "post-commit:commit ("*) gate=pre-commit ;;
  post-merge:*": Merge made by "* | post-merge:*": In-index merge"*) gate=pre-merge-commit ;;
  *) return ;;
  esac
  has_knowledge_base || return
  commit=$(git rev-parse --short HEAD)
  range="--base $commit~1 --head $commit"
  git rev-parse --quiet --verify HEAD~1 >/dev/null || range=--all
  [ "$project" = . ] && where= || where=" --project '$project'"
  printf '%s\n' "troth: no gate saw commit $commit: its $gate hook was skipped, or does not call troth" \
    "  To check it:  $troth check $range$where" "  To put the gate back:  $troth init$where" >&2
}

# `git revert` names the commit in the subject or, with --reference, two lines below it.
reverts_artifacts() {
  [ "${2-}" != commit ] || return 1
  case $subject:$body in
  'Revert "chore(kb): update generated files":'* | *":This reverts commit "*" (chore(kb): update generated files, "*) ;;
  *) return 1 ;;
  esac
}

has_work() {
  case $hook in
  pre-commit | pre-merge-commit) has_knowledge_base && is_staged -- "$project" ;;
  prepare-commit-msg)
    subject= body=
    { read -r subject && read -r _ && read -r body; } <"$1"
    case ${2-}:${3-}:$subject in
    commit:HEAD:"chore(kb): update generated files" | *"! chore(kb): update generated files") may_add_a_commit ;;
    *) reverts_artifacts "$@" && has_knowledge_base ;;
    esac
    ;;
  commit-msg) [ -d "$knowledge_base/intents" ] && { adds_record_to HEAD || adds_record_to HEAD~2; } ;;
  post-commit) ! is_settled && may_add_a_commit && made_a_commit ;;
  post-merge) [ "${1-}" != 1 ] && may_add_a_commit && made_a_commit ;;
  post-rewrite) [ "${1-}" = troth-probe ] || { [ "${1-}" = amend ] && may_add_a_commit; } ;;
  pre-push)
    refs=
    while read -r line; do
      case $line in "" | "(delete) "*) ;; *) refs="$refs$line
" ;; esac
    done
    [ -n "$refs" ] || return 1
    exec <<END
$refs
END
    ;;
  esac
}

case $hook:${1-} in
pre-commit:* | pre-merge-commit:*) echo "seen ${GIT_AUTHOR_DATE-}" >"$mark" ;;
post-commit:* | post-merge:0) name_if_ungated ;;
esac
has_work "$@" || exit 0

if [ -f "$common_dir/troth/location" ]; then
  { read -r recorded_bundle && read -r recorded_runtime && read -r recorded_path; } <"$common_dir/troth/location"
fi
for bundle in "${0%/*}" .troth/bundle "$project/node_modules/troth/dist" node_modules/troth/dist "$recorded_bundle"; do
  case $bundle in /* | ?:*) ;; *) bundle=./$bundle ;; esac
  if [ -f "$bundle/hook.cjs" ] && [ -f "$bundle/troth.sh" ]; then launch "$bundle/hook.cjs" "$project" "$hook" "$@"; fi
done
fail "the $hook hook cannot find troth" "Install it, then run: $troth init"
