import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const ACCEPTANCE = 'test/editor/{user,host,vsix}.test.ts';
const PAGES = 'test/editor/*-page.test.ts';

const project = (name, options) => ({
  test: {
    name,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Only a failing test waits this long, so a slow machine fails none.
    expect: { poll: { timeout: 45_000 } },
    ...options,
  },
});
// Node reads this file at every start, which takes longer than the rest of starting. Loopback needs none.
const offline = { env: { NODE_EXTRA_CA_CERTS: '' } };
const inEditor = {
  ...offline,
  globalSetup: ['test/editor/support/setup.ts'],
  testTimeout: 180_000,
  hookTimeout: 600_000,
};

export default defineConfig({
  test: {
    // A test spends part of its time waiting for the processes that it starts.
    maxWorkers: availableParallelism() + 1,
    // Projects share the workers and start in the order of their names, which puts the longest files first.
    projects: [
      project('acceptance', { include: [ACCEPTANCE], ...inEditor }),
      project('browser', {
        include: [PAGES],
        globalSetup: ['test/editor/support/page-setup.ts'],
        isolate: false,
        ...offline,
      }),
      project('core', {
        include: ['test/**/*.test.ts'],
        exclude: ['test/{editor,desktop,interop}/**', '**/node_modules/**'],
        setupFiles: ['test/support/seed.ts'],
        isolate: false,
        ...offline,
      }),
      project('editor', {
        include: ['test/editor/**/*.test.ts'],
        exclude: [ACCEPTANCE, PAGES],
        ...inEditor,
        // An editor keeps more than one core busy.
        maxWorkers: Math.ceil(availableParallelism() / 2),
        sequence: { groupOrder: 1 },
      }),
      project('desktop', { include: ['test/desktop/**/*.test.ts'], testTimeout: 600_000 }),
      project('interop', { include: ['test/interop/**/*.test.ts'], hookTimeout: 600_000 }),
    ],
  },
});
