import type { App } from './app.ts';
import { Lenses } from './lenses/index.ts';
import { Problems } from './problems.ts';
import { StatusItem } from './status/item.ts';
import { logJobs } from './status/log.ts';
import { Testing } from './testing/index.ts';
import { Changes } from './watch/changes.ts';
import { Watch } from './watch/index.ts';
import { Turns } from './watch/turns.ts';

/** The jobs as the editor's own views show them. */
export class Natives {
  readonly watch: Watch;
  readonly problems: Problems;
  readonly testing: Testing;
  readonly lenses: Lenses;
  readonly status: StatusItem;

  constructor(app: App) {
    const changes = new Changes(app);
    const turns = new Turns(app.jobs);
    this.watch = new Watch(app, changes, turns);
    this.problems = new Problems(app, changes);
    this.testing = new Testing(app, changes, turns);
    this.lenses = new Lenses(app, this.testing);
    this.status = new StatusItem(app, changes, this.watch);
    logJobs(app);
  }
}
