export interface Area {
  /** The category of the specs found in it. */
  readonly category: string;
  readonly covers: string;
  /** The words in a path that put a file in it. */
  readonly signs: RegExp;
}

const words = (list: string): RegExp => new RegExp(`(^|[/._-])(${list.replaceAll(' ', '|')})s?([/._-]|$)`, 'i');

/** The five discovery areas. A file is in the first that fits it. */
const AREAS: readonly Area[] = [
  {
    category: 'auth',
    covers: 'signing in, sessions, tokens and permissions',
    signs: words('auth authn authz oauth login session permission jwt passkey csrf'),
  },
  {
    category: 'api',
    covers: 'routes, request handling, status codes and error formats',
    signs: words('api route router controller handler endpoint view graphql rpc'),
  },
  {
    category: 'data',
    covers: 'models, validation, storage and migrations',
    signs: words('db database model schema migration repository repositories store storage entity entities'),
  },
  {
    category: 'infra',
    covers: 'configuration, jobs, caching, logging and deployment',
    signs: words('config infra job queue worker cache log logger logging deploy telemetry'),
  },
  { category: 'features', covers: 'what the product does for its users, and its business rules', signs: /^/ },
];

export function areaOf(path: string): Area {
  return AREAS.find((area) => area.signs.test(path)) as Area;
}
