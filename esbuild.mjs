import { rm } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { build } from 'esbuild';

const common = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  minify: true,
  logLevel: 'warning',
  // ES module builds shake better, and jsonc-parser's other build cannot be bundled at all.
  mainFields: ['module', 'main'],
};
const node = { ...common, platform: 'node', target: 'node20' };

// esbuild splits only ES modules. Each part that the client imports on first use is a bundle of its
// own, so that activation does not even parse it.
const lazyClientParts = {
  name: 'lazy-client-parts',
  setup({ onResolve }) {
    onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      const { dir, name } = parse(join(resolveDir, path));
      const isPart = kind === 'dynamic-import' && dir === join(import.meta.dirname, 'client', 'src');
      return isPart ? { path: `./${name}.cjs`, external: true } : undefined;
    });
  },
};

// esbuild makes a chunk for each set of importers, and Node takes over half a millisecond to load one.
// If every lazy part imports these and their imports, they make two chunks in place of sixty.
const AT_START = ['jobs/lint', 'jobs/run-job', 'jobs/render', 'workspace/find-files'];
const WIDELY_USED = [
  'compare/baseline/accepted',
  'lint/finding',
  'lint/policy',
  'lint/schema/fixes',
  'lint/schema/misfit',
  'lint/text/words',
  'lint/tokens',
  'lint/tool',
  'locate/json/catalog-text',
  'locate/json/place',
  'report/kinds/findings',
  'workspace/baselines',
];
const fewerChunks = {
  name: 'fewer-chunks',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import' ? { path: join(resolveDir, path), suffix: '?lazy' } : undefined,
    );
    onLoad({ filter: /\.ts$/ }, ({ path, suffix }) => {
      if (suffix !== '?lazy') return undefined;
      const imports = [...AT_START, ...WIDELY_USED]
        .map((name) => `import './server/src/${name}.ts';`)
        .join('');
      return {
        contents: `${imports}export * from ${JSON.stringify(path)};`,
        resolveDir: import.meta.dirname,
      };
    });
  },
};

await rm(new URL('dist', import.meta.url), { recursive: true, force: true });
await Promise.all([
  // Split, so that a command loads only the code that it runs.
  build({
    ...node,
    entryPoints: {
      cli: 'server/src/cli/main.ts',
      worker: 'server/src/worker/main.ts',
      // Only a runner builds the actions' steps, so that no package carries them.
      ...(process.argv.includes('--action') && { action: 'server/src/action/main.ts' }),
    },
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    format: 'esm',
    splitting: true,
    plugins: [fewerChunks],
    // Libraries written as CommonJS expect these two.
    define: { __filename: 'import.meta.filename' },
    banner: {
      js: "import{createRequire as requireFrom}from'node:module';const require=requireFrom(import.meta.url);",
    },
  }),
  build({
    ...node,
    entryPoints: ['extension', 'app', 'cassette-verdict', 'language-client', 'run-files', 'server-items'].map(
      (name) => `client/src/${name}.ts`,
    ),
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    external: ['vscode'],
    supported: { 'dynamic-import': false },
    // Libraries written as ES modules pass it to createRequire, which also takes a path.
    define: { 'import.meta.url': '__filename' },
    plugins: [lazyClientParts],
  }),
  build({
    ...common,
    entryPoints: { inspector: 'webview/src/main.tsx' },
    outdir: 'dist/webview',
    target: 'es2022',
    loader: { '.ttf': 'file' },
  }),
  // What `--format html` puts inside its one file.
  build({
    ...common,
    entryPoints: { page: 'webview/src/page/main.tsx' },
    outdir: 'dist/page',
    target: 'es2022',
    loader: { '.ttf': 'dataurl' },
  }),
]);
