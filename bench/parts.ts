import type { Folders, Row } from './row.ts';

export interface Part {
  title: string;
  /** It runs other people's programs, if it is given them. */
  hasPeers?: boolean;
  load(): Promise<(folders: Folders) => AsyncIterable<Row>>;
}

export const PARTS: Record<string, Part> = {
  lint: { title: 'Linting files', load: async () => (await import('./lint.ts')).benchLint },
  server: {
    title: 'Live servers',
    hasPeers: true,
    load: async () => (await import('./server.ts')).benchServer,
  },
  typing: { title: 'Typing', hasPeers: true, load: async () => (await import('./typing.ts')).benchTyping },
  run: { title: 'Cases', load: async () => (await import('./run.ts')).benchRun },
  drafting: { title: 'Drafting', load: async () => (await import('./drafting.ts')).benchDrafting },
  import: { title: 'Real use', load: async () => (await import('./import.ts')).benchImport },
  baseline: { title: 'Baselines', load: async () => (await import('./baseline.ts')).benchBaseline },
  gates: { title: 'Gates', load: async () => (await import('./gates.ts')).benchGates },
  reports: { title: 'Reports', load: async () => (await import('./reports.ts')).benchReports },
  corpus: { title: 'Corpus', load: async () => (await import('./corpus.ts')).benchCorpus },
  tools: { title: 'Inspector: tools', load: async () => (await import('./tools.ts')).benchTools },
  grid: { title: 'Inspector: runs', load: async () => (await import('./run-grid.ts')).benchRunGrid },
  trace: { title: 'Inspector: traces', load: async () => (await import('./inspector.ts')).benchTrace },
  editor: { title: 'The editor', load: async () => (await import('./inspector.ts')).benchEditor },
};
