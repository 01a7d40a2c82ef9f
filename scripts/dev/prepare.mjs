// npm runs this after `npm ci`, before `npm pack`, and when troth is installed from a git URL. In that last case the
// build tools may be absent, so this file is plain JavaScript.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// The build's output goes to stderr, since `npm pack` prints its own result on stdout.
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

if (!existsSync('node_modules/esbuild')) run('npm ci --global=false --ignore-scripts --include=dev');
run('node --import tsx scripts/dev/build.ts');
