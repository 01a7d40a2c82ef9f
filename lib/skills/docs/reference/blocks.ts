import { compareText, groupBy, sortedUnique } from '../../../base/collections.ts';
import { markdownCode as code, markdownTable, markdownText } from '../../../base/output/markdown.ts';
import { folderOf } from '../../../base/paths.ts';
import type { Facts } from './facts.ts';
import { moduleMap } from './module-map.ts';

/** Gives Markdown, or nothing when the project has no such thing. No block holds a count, which every commit would change. */
type Derive = (facts: Facts) => string | undefined;

const codes = (paths: readonly string[]): string =>
  `${paths.slice(0, 3).map(code).join(', ')}${paths.length > 3 ? ' and more' : ''}`;

function filesLike(pattern: RegExp): Derive {
  return ({ files }) => {
    const matching = files.filter((path) => pattern.test(path));
    const folders = [...groupBy(matching, folderOf)];
    const shown = folders.flatMap(([folder, paths]) => (paths.length > 8 && folder ? [`${folder}/`] : paths));
    return markdownTable(
      ['Path'],
      shown.map((path) => [code(path)]),
    );
  };
}

function packagesLike(pattern: RegExp, limit?: number): Derive {
  return ({ packages }) => {
    const chosen = packages
      .filter(([name]) => pattern.test(name))
      .slice(0, limit)
      .sort(([a], [b]) => compareText(a, b));
    return markdownTable(
      ['Package', 'Imported in'],
      chosen.map(([name, files]) => [
        code(name),
        codes(sortedUnique(files.map((file) => `${folderOf(file) || '.'}/`))),
      ]),
    );
  };
}

/** The derived parts of the reference documents, by the name in their markers. */
export const BLOCKS = {
  languages: ({ graph, sources }) => {
    const languages = [...groupBy(sources.keys(), (path) => graph.files.get(path)?.language ?? '')].sort(([a], [b]) =>
      compareText(a, b),
    );
    return markdownTable(
      ['Language', 'In'],
      languages.map(([name, paths]) => [
        markdownText(name),
        codes(sortedUnique(paths.map((path) => (folderOf(path) ? `${path.split('/')[0]}/` : './')))),
      ]),
    );
  },
  packages: packagesLike(/./, 20),
  modules: moduleMap,
  commands: ({ commands }) =>
    markdownTable(
      ['Command', 'Runs'],
      commands.map(([command, runs]) => [code(command), code(runs)]),
    ),
  versions: ({ versions }) =>
    markdownTable(
      ['Stated in', 'Version'],
      versions.map(([file, wanted]) => [code(file), code(wanted)]),
    ),
  variables: ({ variables }) =>
    markdownTable(
      ['Variable', 'In'],
      [...variables].sort(([a], [b]) => compareText(a, b)).map(([name, files]) => [code(name), codes(files)]),
    ),
  routes: ({ sources }) =>
    markdownTable(
      ['Method', 'Path', 'In'],
      [...sources].flatMap(([file, { routes }]) => routes.map(([method, path]) => [method, code(path), code(file)])),
    ),
  'api-files': filesLike(
    /(openapi|swagger)[^/]*\.(ya?ml|json)$|\.(proto|graphql|gql)$|(^|\/)(pages\/api\/|app\/.*route\.[jt]s$)/i,
  ),
  'database-files': filesLike(
    /(^|\/)(migrations?|alembic)\/|\.(sql|prisma)$|(^|\/)(models\.py|drizzle\.config\.\w+|knexfile\.\w+)$/i,
  ),
  'database-packages': packagesLike(
    /(^|\/)(pg|postgres|mysql2?|(better-)?sqlite3?|mongodb|mongoose|(io)?redis|knex|kysely|sequelize|typeorm|drizzle-orm|sqlalchemy|psycopg2?|asyncpg|pymongo|pgx|gorm|sql)$|^@prisma\//,
  ),
  tests: ({ tests }) =>
    markdownTable(
      ['Runner', 'Tests in'],
      tests.map(([runner, folders]) => [runner, codes(folders.map((folder) => `${folder}/`))]),
    ),
  'deployment-files': filesLike(
    /(^|\/)(Dockerfile[^/]*|Procfile|Jenkinsfile|vercel\.json|(netlify|fly|wrangler)\.toml|serverless\.ya?ml|\.goreleaser\.ya?ml|\.gitlab-ci\.yml)$|^\.github\/workflows\//,
  ),
  'infrastructure-files': filesLike(
    /\.(tf|bicep)$|(^|\/)((docker-)?compose[^/]*\.ya?ml|Chart\.yaml|Pulumi\.yaml|cdk\.json)$|(^|\/)(k8s|kubernetes|helm|ansible)\//,
  ),
  'style-files': filesLike(
    /(^|\/)(\.editorconfig|biome\.jsonc?|\.?(eslint|prettier|stylelint)(rc|\.config)[^/]*|\.?(ruff|rustfmt)\.toml|\.flake8|\.golangci\.ya?ml|\.clang-format|\.pre-commit-config\.yaml)$/,
  ),
  'security-files': filesLike(
    /^SECURITY\.md$|(^|[/_-])(auth|authn|authz|oauth|login|sessions?|permissions?|csrf|jwt|crypto)[/._-]/i,
  ),
  'security-packages': packagesLike(
    /passport|jsonwebtoken|jose|jwt|bcrypt|argon2|helmet|oauth|auth0|next-auth|cryptography|itsdangerous/,
  ),
} satisfies Record<string, Derive>;

export type BlockName = keyof typeof BLOCKS;
