import type { Issue, Label, ProjectKey } from './issues.js';
import type { Store } from './store.js';
import type { User } from './users.js';

/** The tracker as one user sees it. The SDK sends whatever is thrown here as a tool error. */
export class Tracker {
  constructor(
    private readonly store: Store,
    private readonly user: User,
  ) {}

  search(query: string, status: string, project: ProjectKey = this.user.home): Issue[] {
    if (!this.user.rights[project]) {
      throw new Error(`You have no access to project ${project}. Leave out project to search your own.`);
    }
    const words = query.toLowerCase().split(/\s+/);
    return this.store.issues.filter((issue) => {
      const text = [issue.id, issue.title, issue.body, ...issue.labels].join(' ').toLowerCase();
      const inScope = issue.project === project && (status === 'all' || issue.status === status);
      return inScope && words.every((word) => text.includes(word));
    });
  }

  get(id: string): Issue {
    const issue = this.store.issues.find((candidate) => candidate.id === id);
    if (!issue || !this.user.rights[issue.project]) {
      throw new Error('No issue has that id. Call search_issues to find the right one, such as A-1.');
    }
    return issue;
  }

  label(id: string, label: Label): Issue {
    return this.change(id, (issue) => {
      if (!issue.labels.includes(label)) issue.labels.push(label);
    });
  }

  close(id: string, resolution?: string): Issue {
    return this.change(id, (issue) => {
      if (issue.status === 'closed') throw new Error(`${id} is already closed. Nothing was changed.`);
      issue.status = 'closed';
      issue.resolution = resolution;
    });
  }

  private change(id: string, edit: (issue: Issue) => void): Issue {
    const issue = this.get(id);
    if (this.user.rights[issue.project] !== 'edit') {
      throw new Error(`You may not edit ${id}. Nothing was changed. Ask an editor of its project.`);
    }
    edit(issue);
    this.store.save();
    return issue;
  }
}
