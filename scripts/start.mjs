// npm start: installs, builds, checks the example server and replays its cases.
import { join } from 'node:path';
import { installAndBuild, node, root } from './setup.mjs';

installAndBuild();

const onExample = (command) =>
  node([join(root, 'dist/cli.js'), command], {
    cwd: join(root, 'examples/issue-tracker'),
    // With no terminal to read from, the command asks nothing.
    stdio: ['ignore', 'inherit', 'inherit'],
  });

console.log('Checking the example server in examples/issue-tracker. It has a few flaws on purpose.\n');
const checked = onExample('check');
if (checked !== 0) process.exit(checked);

console.log('\nReplaying the recorded trials of its cases. Where the model failed, the report says why.\n');
const replayed = onExample('run');
// Status 1 is the verdict on the recorded model. Anything higher means that the replay did not work.
if (replayed > 1) process.exit(replayed);

console.log(`
To see this in VS Code, open this folder and press F5, or install the extension:
  npm run package
  code --install-extension mcp-assay-${process.env.npm_package_version}.vsix
  code examples/issue-tracker
Then click "Check server" in the MCP Assay view, or open tools.json for squiggles and quick fixes.

To check your own server, run this in its folder:
  node "${join(root, 'dist/cli.js')}" check`);
