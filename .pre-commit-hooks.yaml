- id: troth
  name: troth
  description: Refuse a change that breaks a test's promise or quietly redefines it
  # The framework names a range for a push, and for `pre-commit run --from-ref A --to-ref B`.
  entry: >-
    sh -c 'if [ -n "${PRE_COMMIT_TO_REF-}" ];
    then exec troth check --base "$PRE_COMMIT_FROM_REF" --head "$PRE_COMMIT_TO_REF" "$@";
    else exec troth check --staged "$@"; fi' troth
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
