import { delimiter, join } from 'node:path';
import { writeAtomically } from '../../../repo/atomic-write.ts';
import type { Environment } from '../../../repo/git/git.ts';

// `pip install -e` points an interpreter at the work tree, by a line in a .pth file or by a finder module with a table
// of paths. Python runs `sitecustomize` after both, wherever the environment lies.
const SCRIPT = `import importlib.machinery, importlib.util, os, sys

top, copy = os.environ["TROTH_WORK_TREE"], os.environ["TROTH_COPY"]


def moved(path):
    real = os.path.realpath(path)
    if not os.path.isabs(path) or not (real + os.sep).startswith(top + os.sep):
        return path
    twin = copy + real[len(top):]
    return path if os.path.realpath(twin) == real else twin


sys.path[:] = [moved(path) for path in sys.path]
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        for table in (getattr(module, "MAPPING", {}), getattr(module, "NAMESPACES", {})):
            for key, value in table.items():
                table[key] = moved(value) if isinstance(value, str) else [moved(path) for path in value]

# The interpreter's own sitecustomize still runs.
here = os.path.dirname(__file__)
own = importlib.machinery.PathFinder.find_spec("sitecustomize", [path for path in sys.path if path != here])
if own and own.loader:
    own.loader.exec_module(importlib.util.module_from_spec(own))
`;

/** Gives a change to an environment that makes Python import from `copy` what it would import from `top`. */
export function redirectEditableInstalls(
  top: string,
  copy: string,
  scratch: string,
): (base: Environment) => Environment {
  writeAtomically(join(scratch, 'sitecustomize.py'), SCRIPT);
  return (env) => ({
    ...env,
    PYTHONPATH: env.PYTHONPATH ? `${scratch}${delimiter}${env.PYTHONPATH}` : scratch,
    TROTH_WORK_TREE: top,
    TROTH_COPY: copy,
  });
}
