import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { startEditor } from './code-server.ts';
import { remove, scratchFolder } from './vsix.ts';
import { openWindow } from './window.ts';

const CACHE = join(homedir(), '.cache/mcp-assay/themes.json');
const THEMES = {
  dark: ['Dark Modern', 'vscode-dark'],
  light: ['Light Modern', 'vscode-light'],
  contrast: ['Dark High Contrast', 'vscode-high-contrast'],
};

/** What VS Code gives a webview in each theme: variables, body classes and default styles. Captured once. */
export async function loadThemes(programs) {
  if (!existsSync(CACHE)) {
    mkdirSync(dirname(CACHE), { recursive: true });
    writeFileSync(CACHE, JSON.stringify(await capture(programs)));
  }
  return JSON.parse(readFileSync(CACHE, 'utf8'));
}

async function capture(programs) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'page.md'), '# Page');
  const editor = await startEditor({ programs });
  try {
    const window = await openWindow(editor, folder);
    await window.openFile('page.md');
    await window.command('Markdown: Open Preview to the Side');
    const preview = window.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
    await preview.getByRole('heading').waitFor();
    const themes = {};
    for (const [name, [label, kind]] of Object.entries(THEMES)) {
      await window.command('Preferences: Color Theme');
      await window.page.getByPlaceholder(/Select Color Theme/).fill(label);
      await window.row('.quick-input-list', label).click();
      themes[name] = await preview.locator(`body[data-vscode-theme-name*="${label}"]`).evaluate(() => ({
        variables: document.documentElement.getAttribute('style'),
        defaults: document.querySelector('#_defaultStyles').textContent,
      }));
      themes[name].kind = kind;
    }
    return themes;
  } finally {
    await editor.stop();
    remove(folder);
  }
}
