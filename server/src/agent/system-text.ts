import type { Surface } from '../formats/run-config.ts';

// The model must take this for ordinary use: nothing here tells of a test, a tool or an argument.
const ROLE = [
  'You are an assistant with access to tools, working for the user.',
  'Use them where they help with what the user wants, one at a time.',
  'You may also reply in plain words alone.',
  'When you have finished, reply to the user.',
].join(' ');

const ENVELOPES: Record<Surface['kind'], string[]> = {
  individual: [],
  meta: ['Some tools offer several operations: say which one you want, and give its inputs with it.'],
  dynamic: ['Most operations are not shown at first: one tool looks them up, and another carries one out.'],
};

/** A host passes the server's instructions on after its own. */
export function systemText(kind: Surface['kind'], instructions?: string): string {
  const passedOn = instructions?.trim() ? [`The server behind these tools says:\n${instructions}`] : [];
  return [ROLE, ...ENVELOPES[kind], ...passedOn].join('\n\n');
}
