import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ReportData } from './report-data.ts';

const escapeHtml = (text: string): string => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** One page that needs nothing else. Its policy lets it run only its own script, and reach no network. */
export function reportHtml(bundle: string, data: ReportData): string {
  const script = readFileSync(join(bundle, 'report.js'), 'utf8');
  const style = readFileSync(join(bundle, 'report.css'), 'utf8');
  const hash = createHash('sha256').update(script).digest('base64');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'">
<title>${escapeHtml(data.project)}: troth report</title>
<style>${style}</style>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
</head>
<body>
<noscript>This report needs JavaScript. For the same facts as text, run: troth status</noscript>
<script>${script}</script>
</body>
</html>
`;
}
