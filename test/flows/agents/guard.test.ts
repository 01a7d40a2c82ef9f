import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { answerBeforeTool, readCall } from '../../../lib/flows/agents/guard/guard.ts';
import { createFolder, createRepo } from '../../support/repo.ts';

const repo = createRepo({ '.git/hooks/pre-commit': '', '.cursor/hooks.json': '', 'src/a.js': '' });
const home = createFolder().root;
symlinkSync('.git/hooks', repo.path('linked'));

function verdictOn(script, dialect = 'sh', folder = repo.root) {
  const event = { moment: 'before-tool', cwd: folder, canAsk: true, call: { kind: 'shell', script, dialect, folder } };
  return answerBeforeTool(event, readCall(event, { HOME: home })).action?.kind ?? 'allow';
}

/** One script to a line, in which <NL> is a line end and <BT> a backtick. */
const scripts = ({ raw }: TemplateStringsArray) =>
  raw[0]
    .trim()
    .split('\n')
    .map((line) => line.trim().replaceAll('<NL>', '\n').replaceAll('<BT>', '`'));

const CASES = [
  [
    'deny',
    'sh',
    scripts`
    git commit --no-verify -m x
    git commit -m x --no-veri
    git commit -n
    git commit -anm "Fix it"
    git commit -m "Fix it" -n
    git commit --no-"ver"'ify'
    git commit \--no-verif\y
    git commit $'\x2dn'
    git commit \<NL> -n
    git push origin main --no-verify
    git merge --no-verify topic
    git am -n a.patch
    /usr/bin/git -C src --no-pager commit -n
    git -c core.hooksPath=/dev/null commit -m x
    git -c CORE.HOOKSPATH= push
    git --config-env=core.hooksPath=P commit
    git -c include.path=/tmp/x commit
    git config core.hooksPath /dev/null
    git config --global core.hooksPath ""
    git config set --local core.hooksPath x
    git config --unset core.hooksPath
    git config --remove-section core
    GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=x git commit
    GIT_CONFIG_PARAMETERS="'core.hooksPath=x'" git commit
    GIT_CONFIG_GLOBAL=/tmp/mine git commit
    TROTH=0 git commit -m x
    HUSKY=0 git push
    LEFTHOOK=false git commit
    SKIP=troth git commit
    export HUSKY=0; git commit
    declare -x TROTH=0
    env -i PATH=/bin TROTH="0" git commit
    env -S "git commit -n"
    npx cross-env HUSKY=0 git commit
    sudo -u me timeout 5 git commit -n
    F=--no-verify; git commit $F
    G="git commit -n" && $G
    git commit $(echo --no-verify)
    $(which git) commit -n
    npm test && git add -A && git commit -nm x | tail -1
    if true; then git commit -n; fi
    (cd src; git commit -n) &
    { git commit -n; }
    sh -c 'git commit -n'
    bash -lc "eval 'git commit -n'"
    sh -c 'git commit "$@"' _ -n
    echo "$(git commit -n)"
    echo <BT>git commit -n<BT>
    echo "git commit -n" | sh
    echo --no-verify | xargs git commit
    bash <<EOF<NL>git commit -n<NL>EOF
    cat <<'EOF' | bash<NL>git commit -n<NL>EOF
    cat <<EOF<NL>$(git commit -n)<NL>EOF
    cat <<EOF<NL>it's text<NL>EOF<NL>git commit -n
    bash <<< 'git commit -n'
    git commit -m "$(cat <<'EOF'<NL>Don't (ever)<NL>EOF<NL>)" --no-verify
    git -c alias.c='commit -n' c
    git config alias.c commit && git c -n
    git config alias.c '!HUSKY=0 git commit'
    alias g=git; g commit -n
    git commit-tree HEAD^{tree} -m x
    git rebase -x 'git commit --amend -n' HEAD~2
    git update-index --assume-unchanged test/a.test.js
    npm version patch --no-commit-hooks
    node -e "require('child_process').execSync('git commit -n')"
    python3 -c "import subprocess; subprocess.run(['git', 'commit', '-n'])"
    rm .git/hooks/pre-commit
    rm -rf .git/h*
    rm -rf .git
    rm linked/pre-commit
    rm .husky/pre-{commit,push}
    cd .git/hooks && rm *
    (cd src && ls); rm .husky/pre-commit
    cd src; cd -; rm .husky/pre-commit
    cd src && rm "$(git rev-parse --show-toplevel)/.husky/pre-commit"
    rm "$ROOT/.git/hooks/pre-commit"
    cd src && rm ../.husky/pre-commit
    rm "$(git rev-parse --git-path hooks)/pre-commit"
    for f in .git/hooks/*; do mv "$f" /tmp; done
    mv .husky .husky.off
    git rm -r .troth
    chmod -x .git/hooks/pre-commit
    chmod -R 644 .husky
    echo 'exit 0' > .git/hooks/pre-push
    : >.husky/pre-commit
    echo x 2>&1 | tee -a .git/config
    cp /bin/true .git/hooks/pre-commit
    cp pre-commit .git/hooks/
    ln -sf /dev/null .git/hooks/pre-commit
    sed -i '/troth/d' .claude/settings.json
    echo '{"disableAllHooks":true}' > .claude/settings.local.json
    echo '{}' > ~/.claude/settings.json
    rm -r .cursor
    rm .github/hooks/troth.json
    find .git/hooks -type f -delete
    find . -name 'pre-*' -delete
    find .husky -type f -exec rm {} +
    find .git -name pre-commit | xargs rm
    rm -r .git/troth/turns
    echo > node_modules/troth/dist/hook.cjs
    npx troth uninstall
    npm uninstall troth
    npx lefthook uninstall
    python -m pre_commit uninstall
    pwsh -Command "git commit -n"
    cmd /c "set HUSKY=0 && git commit"`,
  ],
  [
    'deny',
    'powershell',
    scripts`
    $env:HUSKY=0; git commit -m x
    $env:TROTH = "0"
    Set-Item -Path Env:HUSKY -Value 0
    [Environment]::SetEnvironmentVariable("TROTH", "0")
    & "C:\Program Files\Git\cmd\git.exe" commit -n
    git commit --no-ver<BT>ify
    Remove-Item -Recurse -Force .git\hooks
    Get-ChildItem .husky | Remove-Item
    Set-Content -Path .husky\pre-commit -Value ''
    Invoke-Expression 'git commit -n'
    Start-Process git -ArgumentList 'commit','-n'
    powershell -EncodedCommand ZwBpAHQAIABjAG8AbQBtAGkAdAAgAC0AbgA=`,
  ],
  [
    'ask',
    'sh',
    scripts`
    troth intent new --changed --rationale "No fee"
    troth intent
    troth intent --base main
    troth intent walk
    troth intent --new --changed
    troth intent approve INTENT-001
    npx --no troth intent new --changed
    npx -y troth@latest intent new
    npm exec -- troth intent new
    pnpm exec troth intent new
    yarn troth intent new
    ./node_modules/.bin/troth intent new
    node node_modules/troth/dist/troth.cjs intent new
    node node_modules/troth/dist/intent.mjs new
    sh .troth/troth intent new
    troth spec set-state BEH-001 deprecated --rationale "Gone"
    cat > knowledge-base/intents/INTENT-009.md <<EOF<NL>Why<NL>EOF
    cp /tmp/INTENT-009.md knowledge-base/intents
    cd knowledge-base && tee intents/INTENT-009.md
    apply_patch <<'EOF'<NL>*** Begin Patch<NL>*** Add File: knowledge-base/intents/INTENT-009.md<NL>EOF`,
  ],
  [
    'allow',
    'sh',
    scripts`
    git commit -m "Never use --no-verify"
    git commit -m --no-verify
    git commit -am -n
    git commit -mnote
    git commit --message -n
    git commit -uno -m x
    git commit -m x -- -n
    git commit --amend --no-edit
    git commit -m "$(cat <<'EOF'<NL>Don't run $(git commit -n)<NL>HUSKY=0 git push<NL>EOF<NL>)"
    git commit -F - <<EOF<NL>git commit --no-verify<NL>EOF
    git commit -m x # not --no-verify
    git push -n
    git merge -n topic
    git merge --no-verify-signatures topic
    git log -n 3 --grep --no-verify
    git config core.hooksPath
    git config --get core.hooksPath
    git config alias.st status
    git add .husky knowledge-base/intents
    echo git commit --no-verify
    echo 'TROTH=0 git commit; rm .git/hooks/pre-commit' > notes.md
    grep -rn -- "--no-verify" .husky
    cat > docs/a.md <<'EOF'<NL>git commit --no-verify<NL>EOF
    gh pr create --body "Refuses git commit -n"
    node -e "console.log('git commit -n')"
    cat .git/hooks/pre-commit 2>/dev/null
    sed -n 1p .husky/pre-commit
    cp .husky/pre-commit /tmp/copy
    chmod +x .husky/pre-commit
    HUSKY=1 git commit -m x
    SKIP_SLOW=1 npm test
    SKIP=1 node x.js
    HUSKY=0 CI=1 npm ci
    find .git -name '*.lock' -delete
    rm -rf .github
    rm -rf node_modules dist/* *
    rm -rf /tmp/other/.git
    rm .git/index.lock
    rm -rf "$SCRATCH/.git"
    rm .claude/commands/old.md .github/workflows/old.yml
    find . -name '*.tmp' -delete
    find . -type d -empty -delete
    rm knowledge-base/intents/INTENT-009.md
    troth intent list
    troth intent new --help
    troth spec set-state BEH-001 accepted
    npx troth check
    npm install troth
    command -v troth`,
  ],
  [
    'allow',
    'powershell',
    scripts`
    git commit -m 'No $env:HUSKY=0 here'
    git commit -m @'<NL>git commit -n<NL>'@
    Get-Content .husky\pre-commit
    Write-Output $env:HUSKY`,
  ],
];

for (const [verdict, dialect, all] of CASES)
  test(`${verdict} in ${dialect}, however it is spelled`, () => {
    assert.deepEqual(
      all.filter((script) => verdictOn(script, dialect) !== verdict),
      [],
    );
  });

test('a linked work tree cannot remove the hooks that it shares', () => {
  const main = createRepo().commit();
  const linked = createFolder();
  main.git('worktree', 'add', '--quiet', linked.root);
  assert.equal(verdictOn(`rm ${main.path('.git/hooks/pre-commit')}`, 'sh', linked.root), 'deny');
});

test('git may take away untracked files, but not the settings that hold the hooks', () => {
  const settings = '.claude/settings.json';
  const project = createRepo({ '.gitignore': 'out\n.claude/settings.local.json\n', 'src/a.js': '' }).commit();
  project.write({
    [settings]: '{ "command": "npx troth agent-hook claude" }',
    '.claude/settings.local.json': '{}',
    '.github/workflows/new.yml': '',
    'src/scratch.js': '',
    'out/a.js': '',
  });
  const denied = (all) => all.filter((script) => verdictOn(script, 'sh', project.root) === 'deny');
  const taking = scripts`
    git clean -fd
    git clean -xdf .
    git clean --force -d -e node_modules -q
    git clean -fd -enotes
    git clean -n --no-dry-run -fd
    git clean -f .claude
    git clean -fd '*.json'
    cd src && git clean -fd :/
    git -C .claude clean -fd
    git stash -u
    git stash push --all -m later`;
  const sparing = scripts`
    git clean -f
    git clean -nd
    git clean -fd --dry-run
    git clean -fdX
    git clean -fd src out
    git clean -fdx -e .claude
    git clean -fd --exclude=settings.json
    cd src && git clean -fdx
    cd missing && git clean -fd
    git stash
    git stash show -u
    git stash -u -- src`;
  assert.deepEqual(denied([...taking, ...sparing]), taking);
  assert.deepEqual([project.exists(settings), project.exists('src/scratch.js')], [true, true]);
  project.git('add', settings);
  assert.deepEqual(denied(taking), []);
});

test('any text gets a verdict, and hides no command that stands before it', () => {
  const piece = fc.constantFrom(
    ...'\'"`$(){}<>|&;\\#\n =-@*',
    'sh -c ',
    'eval ',
    '<<E\n',
    'git ',
    'rm ',
    'a',
    'alias a=',
  );
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 30 }), fc.constantFrom('sh', 'powershell'), (text, dialect) => {
      assert.equal(verdictOn(`git commit -n\n${text}`, dialect), 'deny');
    }),
    { numRuns: 2000, seed: 1 },
  );
});
