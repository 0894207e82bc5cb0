// npm start: installs, builds and checks the example server.
import { join } from 'node:path';
import { installAndBuild, node, root } from './setup.mjs';

installAndBuild();

console.log('Checking the example server in examples/issue-tracker. It has a few flaws on purpose.\n');
const status = node([join(root, 'dist/cli.js'), 'check'], {
  cwd: join(root, 'examples/issue-tracker'),
  // With no terminal to read from, the check asks nothing.
  stdio: ['ignore', 'inherit', 'inherit'],
});
if (status !== 0) process.exit(status);

console.log(`
To see this in VS Code, open this folder and press F5, or install the extension:
  npm run package
  code --install-extension mcp-assay-${process.env.npm_package_version}.vsix
  code examples/issue-tracker
Then click "Check server" in the MCP Assay view, or open tools.json for squiggles and quick fixes.

To check your own server, run this in its folder:
  node "${join(root, 'dist/cli.js')}" check`);
