import type { ProjectKey } from './issues.js';

export interface User {
  home: ProjectKey;
  rights: Partial<Record<ProjectKey, 'read' | 'edit'>>;
}

const USERS = new Map<string, User>([
  ['a', { home: 'A', rights: { A: 'edit', B: 'read' } }],
  ['b', { home: 'B', rights: { B: 'edit' } }],
  ['guest', { home: 'A', rights: { A: 'read' } }],
  ['admin', { home: 'A', rights: { A: 'edit', B: 'edit' } }],
]);

export function findUser(name: string): User | undefined {
  return USERS.get(name);
}
