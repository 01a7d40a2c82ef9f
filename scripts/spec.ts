import { adopt } from './spec/adopt.ts';
import { create, setState } from './spec/edits.ts';
import { link } from './spec/link.ts';
import { list, search, show } from './spec/queries.ts';
import { renumber } from './spec/renumber.ts';
import { scaffold } from './spec/scaffold.ts';
import { shape } from './spec/shape.ts';
import { scan, update } from './spec/upkeep.ts';
import type { Command } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

export default {
  summary: 'Write, adopt and look up specs and their behaviors',
  fallback: 'list',
  verbs: {
    adopt,
    new: create,
    scan,
    update,
    list,
    show,
    search,
    link,
    'set-state': setState,
    scaffold,
    shape,
    renumber,
  },
} satisfies Command;

runIfStarted(import.meta.url);
