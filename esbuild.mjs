import { rm } from 'node:fs/promises';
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

await rm(new URL('dist', import.meta.url), { recursive: true, force: true });
await Promise.all([
  // Split, so that a command loads only the code that it runs.
  build({
    ...node,
    entryPoints: { cli: 'server/src/cli/main.ts', worker: 'server/src/worker/main.ts' },
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    format: 'esm',
    splitting: true,
    // Libraries written as CommonJS expect these two.
    define: { __filename: 'import.meta.filename' },
    banner: {
      js: "import{createRequire as __require}from'node:module';const require=__require(import.meta.url);",
    },
  }),
  build({
    ...node,
    entryPoints: ['client/src/extension.ts'],
    outfile: 'dist/extension.cjs',
    external: ['vscode'],
  }),
  build({
    ...common,
    entryPoints: { inspector: 'webview/src/main.tsx' },
    outdir: 'dist/webview',
    target: 'es2022',
    loader: { '.ttf': 'file' },
  }),
]);
