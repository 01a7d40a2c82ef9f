import { cratesOf, mayBeReported } from '../../languages/rust/crates/crates.ts';
import type { Found, Search } from '../runner.ts';
import { isAside } from '../shared/discovery/places.ts';

/** The files of the crates that `cargo test` runs. Those beyond a workspace's default members are not run unasked. */
export const search: Search = async (project, snapshot, { paths }) => {
  const crates = await cratesOf(project, snapshot);
  return paths
    .filter((path) => crates.scans.has(path) && mayBeReported(crates, path))
    .map((file): Found => {
      const owners = crates.membershipsOf(file).map(({ target }) => target.owner);
      const isMain = owners.some(
        ({ isDefault, isNested, workspace }) => isDefault && !isNested && !isAside(`${workspace}/`),
      );
      return [file, 'cargo-test', isMain];
    });
};
