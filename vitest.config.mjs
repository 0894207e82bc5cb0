import { defineConfig } from 'vitest/config';

const project = (name, options) => ({ test: { name, testTimeout: 60_000, hookTimeout: 60_000, ...options } });

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      project('core', {
        include: ['test/**/*.test.ts'],
        exclude: ['test/{editor,desktop,interop}/**', '**/node_modules/**'],
        setupFiles: ['test/support/seed.ts'],
        isolate: false,
      }),
      // After the rest and one at a time: an editor needs the whole machine to answer in time.
      project('editor', {
        include: ['test/editor/**/*.test.ts'],
        globalSetup: ['test/editor/support/setup.ts'],
        fileParallelism: false,
        sequence: { groupOrder: 1 },
        testTimeout: 120_000,
        hookTimeout: 600_000,
      }),
      project('desktop', { include: ['test/desktop/**/*.test.ts'], testTimeout: 600_000 }),
      project('interop', { include: ['test/interop/**/*.test.ts'], hookTimeout: 600_000 }),
    ],
  },
});
