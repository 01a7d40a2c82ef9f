// What `init --agents` tells a coding agent. `troth` is the command line that starts troth in the project.

export const agentsBlock = (troth: string): string => `## Intended behavior

This project uses troth. Every test is a promise, and the hooks refuse a commit that breaks, weakens or redefines one. Specs in \`knowledge-base/\` say why a behavior matters.

1. Before you change files, run \`${troth} context <files>\`. It lists what the change must respect.
2. Before you commit, or say that the work is done, run \`${troth} check\`. If troth sends you back at the end of a turn, answer each finding.
3. When a test fails, mend the code. Do not loosen, skip or delete the test, or change its helpers, fixtures, runner config or spec, to get a pass. Adding checks, rows and tests is free, and so is moving or renaming a test.
4. If a test looks wrong, or the behavior itself should change, stop and ask a person. Only once they agree, and after your last edit to that test, run the \`${troth} intent new\` command that the finding gives, with \`--approver "<their name>" --rationale "<their reason>"\`. If that is refused, ask them to run \`${troth} intent\` themselves. Never write or sign a record in any other way.
5. Never skip or change the hooks, as with \`--no-verify\` or \`TROTH=0\`, and do not loosen \`knowledge-base/settings.json\`.
6. When the work teaches you something that the code does not say, keep it: \`${troth} knowledge new <files> --title "…" --summary "…"\`.`;

interface Skill {
  /** What it does and when to use it. An agent sees only this until it opens the skill. */
  readonly description: string;
  body(troth: string): string;
}

/** One skill for each flow that needs judgment. The key is the skill's name and its folder. */
export const SKILLS: Readonly<Record<string, Skill>> = {
  'troth-change': {
    description:
      'Makes a code change without breaking or weakening a test. Use before editing source or tests in this project, and whenever troth refuses a command, a commit or a push, or sends you back.',
    body: (troth) => `# Change code under troth

1. Run \`${troth} context <files that you will change>\`. Principles outrank decisions, and decisions outrank specs.
2. Make the change. New tests, added checks and rows, moves and renames need no record.
3. Run \`${troth} check\`, and answer each finding by its kind:

| Finding | What to do |
|---|---|
| A test failed | The behavior is a promise. Mend the code. |
| redefined | The old test fails on your code. Mend the code and undo the edit, unless the task is to change this behavior. |
| weaker, removed | Put the check, the value or the test back. |
| unknown | troth cannot show that the test is as strong. Keep the old checks as they were, and add yours beside them. |
| A rule of a decision is broken | Follow the decision, or propose a new one to a person. |
| A route or an invariant of the knowledge is broken | Restore the node, or correct the line that the finding names. Ask a person before you take a route out. |
| Could not check | Mend the cause, such as missing dependencies. It is not a pass. |

After you write a test, run \`${troth} prove --base HEAD\`. Mend each hollow test, and add a check for each survivor that matters.

## When a behavior should change

Show a person the test or the behavior, what it promises now, and what it would promise. Wait for their answer. If they agree:

\`\`\`sh
${troth} intent new --behavior BEH-003 --approver "<their name>" --rationale "<their reason>"
\`\`\`

For a test that no spec names, give \`--test\` as the finding spells it. The record holds the diff and covers exactly that, so write it after your last edit to the test, and commit it with the change. If a hook refuses the command, ask the person to run \`${troth} intent\` in their own terminal. Never name an approver who has not agreed.

## Keep what you learned

If you found out something that the code does not say, and that would have saved you a failed attempt, write one node for each fact:

\`\`\`sh
${troth} knowledge new <the files that it is about> --title "<the fact>" --summary "<what to do, and why>"
\`\`\`

The next \`${troth} context\` for those files shows it, marked tentative. Check a tentative node against the code before you rely on it, and leave \`${troth} knowledge promote\` to a person. \`${troth} wrap-up\` offers lessons of its own: show them to a person, and if they agree, run \`${troth} wrap-up --learn\`.`,
  },
  'troth-specify': {
    description:
      'Records what a feature must do as a spec with behaviors and links them to tests. Use when adding a feature, or when asked to capture or confirm intent.',
    body: (troth) => `# Capture intent

1. Look for a spec that exists: \`${troth} spec search <words>\`.
2. If tests exist, run \`${troth} spec adopt <test file>\`. If not, run \`${troth} spec new --title "…" --behavior "…"\`.
3. Word each behavior as something that a user could observe, and fill in the spec's "Why". Put a choice that looks like a bug under \`intentional_decisions\`.
4. Leave new behaviors \`proposed\`. Code shows what happens, not what is meant, so ask a person which are intended.
5. For those, run \`${troth} spec set-state <ids> confirmed\`, and \`accepted\` once their test passes.

\`${troth} status\` lists what is still to confirm, and which tests are owed.`,
  },
  'troth-review': {
    description:
      "Judges a change against the project's principles, decisions and docs, and answers open findings. Use when finishing a piece of work, or when a push stops on a finding.",
    body: (troth) => `# Review a change

1. Run \`${troth} check --base <branch>\` first. Facts come before judgment.
2. Run \`${troth} review --base <branch>\`. With no worker it prints a packet for each check: judge it yourself.
3. Record each real conflict with the \`raise\` command that its packet gives. Say what conflicts with what.
4. A finding is answered by a fix, a refutation or an amendment. Make a fix yourself. Ask a person before you refute a finding, or amend a principle, a decision or a spec.
5. Run \`${troth} docs stale\`, read each section against the code, and rewrite what has become untrue.
6. \`${troth} wrap-up\` offers each refuted finding as a lesson, so that it is not raised again. If a person agrees, keep it with \`${troth} wrap-up --learn\`.`,
  },
  'troth-security': {
    description:
      'Triages and fixes the security findings that troth keeps. Use when asked to scan, or when status or context shows an open SEC finding.',
    body: (troth) => `# Triage security findings

1. Run \`${troth} security-resolver list\`, and take the most severe first. \`${troth} security scan\` looks for new ones.
2. Run \`${troth} security-resolver show <id>\`. Read the code, and decide whether untrusted input can reach it.
3. If it can, fix it, add a test that would have caught it, and run \`${troth} check\`.
4. If it looks deliberate, ask a person. A passing test in the same file does not excuse it: a behavior must promise this very thing. If they agree:

\`\`\`sh
${troth} security-resolver resolve SEC-001 --intentional --behavior BEH-003 --reason "<their reason>"
\`\`\`

Never print or commit a secret that a finding points at.`,
  },
};

export function skillText(name: string, troth: string): string {
  const { description, body } = SKILLS[name] as Skill;
  return `---\nname: ${name}\ndescription: ${description}\n---\n\n${body(troth)}\n`;
}
