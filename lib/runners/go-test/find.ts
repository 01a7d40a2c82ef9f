import { below, type Finder } from '../shared/discovery/start.ts';
import { byNearest } from '../shared/package-folder.ts';

const moduleOf = byNearest(['go.mod']);

/** As `go test ./...`, which stays in its module and passes over names that start with `_` or a dot. */
export const find: Finder =
  ({ snapshot, folder }) =>
  (path) =>
    path.endsWith('_test.go') && !/(^|\/)[_.]/.test(below(folder, path)) && moduleOf(snapshot, path) === folder;
