name: troth
description: Refuse a change that breaks a test's promise or quietly redefines it, and show the reviewer what changed
branding:
  icon: shield
  color: green
inputs:
  base:
    description: The revision to compare with. By default, the target of the pull request, or where the branch stood before the push.
    required: false
  project:
    description: The project's folder, where that is not the top of the repository.
    required: false
    default: .
runs:
  using: composite
  steps:
    - name: Build troth
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        if [ ! -f dist/troth.cjs ]; then
          npm ci --ignore-scripts --include=dev --no-audit --no-fund
          npm run --silent build
        fi
    - name: troth check
      shell: bash
      env:
        TROTH_ACTION_BASE: ${{ inputs.base }}
        TROTH_ACTION_PROJECT: ${{ inputs.project }}
        TROTH_ACTION_BEFORE: ${{ github.event.merge_group.base_sha || github.event.before }}
        TROTH_ACTION_TRUNK: ${{ github.event.repository.default_branch }}
      run: sh "$GITHUB_ACTION_PATH/hooks/github-action.sh"
