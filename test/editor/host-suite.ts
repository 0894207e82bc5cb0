// Runs inside the editor's extension host: in code-server, and in desktop VS Code. The workspace is a
// copy of the example.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';

const extension = vscode.extensions.getExtension('mcp-assay.mcp-assay');
const root = vscode.workspace.workspaceFolders[0].uri.fsPath;
const execute = vscode.commands.executeCommand;
const ours = (uri) => vscode.languages.getDiagnostics(uri).filter(({ source }) => source === 'mcp-assay');
const reports = ({ uri }, rule) => ours(uri).some(({ code }) => code.value === rule);
const tabs = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs.map(({ label }) => label));

async function until(condition) {
  for (
    const deadline = Date.now() + Number(process.env.EDITOR_WAIT_MS ?? 45_000);
    !condition();
    await setTimeout(50)
  ) {
    assert.ok(Date.now() < deadline, `Never became true: ${condition}`);
  }
}

async function open(name, text?) {
  if (text !== undefined) writeFileSync(join(root, name), text);
  return (await vscode.window.showTextDocument(vscode.Uri.file(join(root, name)))).document;
}

const tests = {
  async 'the extension comes from the .vsix and has every command that it declares'() {
    assert.ok(extension.extensionPath.includes('mcp-assay.mcp-assay-'), extension.extensionPath);
    await extension.activate();
    const known = await vscode.commands.getCommands();
    for (const { command } of extension.packageJSON.contributes.commands)
      assert.ok(known.includes(command), command);
    assert.ok(!tabs().includes('MCP Assay'));
  },

  async 'Fix All applies the safe patches and keeps comments'() {
    const tool = '{ "name": "a", "description": "Lists the labels of a project.", "inputSchema": {} }';
    const document = await open('fix.tools.json', `// kept\n[${tool},]`);
    assert.equal(document.languageId, 'jsonc');
    await until(() => reports(document, 'root-not-object'));
    await execute('mcpAssay.fixAll');
    await until(() => !reports(document, 'root-not-object'));
    assert.match(document.getText(), /^\/\/ kept\n.*"type": "object"/s);
  },

  async 'a syntax error is reported once, and comments and trailing commas not at all'() {
    const document = await open(
      'syntax.tools.json',
      '// fine\n[\n{ "inputSchema": {}, },\n{ "name" "b" }\n]',
    );
    const all = () => vscode.languages.getDiagnostics(document.uri);
    await until(() => ours(document.uri).length > 0 && all().length > ours(document.uri).length);
    const theirs = all().filter(({ source }) => source !== 'mcp-assay');
    assert.deepEqual(
      theirs.map(({ range }) => range.start.line),
      [3],
    );
    assert.deepEqual(
      ours(document.uri).filter(({ code }) => code.value === 'unreadable-file'),
      [],
    );
  },

  async "a diagnostic's code opens the rule's page as a preview"() {
    const document = await open('page.tools.json', '[{ "name": "a", "inputSchema": {} }]');
    await until(() => reports(document, 'root-not-object'));
    const { value, target } = ours(document.uri).find(({ code }) => code.value === 'root-not-object').code;
    assert.ok(existsSync(join(extension.extensionPath, 'docs/rules', `${value}.md`)), `${value} has no page`);
    assert.equal(target.scheme, 'command');
    await execute(target.path, ...JSON.parse(target.query));
    await until(() =>
      vscode.window.tabGroups.activeTabGroup.activeTab.input?.viewType?.includes('markdown.preview'),
    );
  },

  async 'after a check, lint and probe findings stand on the source, each once'() {
    const document = await open('src/tools/read.ts');
    assert.deepEqual(ours(document.uri), []);
    await execute('mcpAssay.check');
    assert.ok(tabs().includes('MCP Assay'));
    await until(() => reports(document, 'default-mismatch') && reports(document, 'empty-result-as-error'));
    const keys = ours(document.uri).map(({ message, range }) => `${range.start.line} ${message}`);
    assert.deepEqual(keys, [...new Set(keys)]);
  },

  async 'a probe finding follows its line, and is only a hint once the code is saved'() {
    const document = await open('src/tools/read.ts');
    const probed = () => ours(document.uri).find(({ code }) => code.value === 'empty-result-as-error');
    const { line } = probed().range.start;
    await vscode.window.activeTextEditor.edit((edit) => edit.insert(new vscode.Position(0, 0), '// Above\n'));
    await until(() => probed().range.start.line === line + 1);
    assert.equal(probed().severity, vscode.DiagnosticSeverity.Warning);
    await document.save();
    await until(() => probed().severity === vscode.DiagnosticSeverity.Hint);
  },

  async 'a setting takes the lenses off the tools'() {
    const { uri } = await open('src/tools/read.ts');
    const calls = async () =>
      (await execute('vscode.executeCodeLensProvider', uri)).filter(
        ({ command }) => command?.title === 'Call',
      );
    assert.equal((await calls()).length, 2);
    await vscode.workspace.getConfiguration('mcpAssay').update('codeLens.tools', false, true);
    assert.deepEqual(await calls(), []);
  },

  async 'commands start a case file and draft a manifest'() {
    await execute('mcpAssay.newCaseFile');
    assert.equal(
      JSON.parse(vscode.window.activeTextEditor.document.getText()).cases[0].case_id,
      'first-case',
    );
    await execute('mcpAssay.draftManifest');
    assert.ok(JSON.parse(vscode.window.activeTextEditor.document.getText()).probes.length > 0);
  },

  async 'the next check saves the edited source, and clears the probe finding that the edit mends'() {
    const document = await open('src/tools/read.ts');
    const start = document.positionAt(document.getText().indexOf('isError: true'));
    const edit = new vscode.WorkspaceEdit();
    edit.replace(document.uri, new vscode.Range(start, start.translate(0, 13)), 'isError: false');
    await vscode.workspace.applyEdit(edit);
    await execute('mcpAssay.check');
    assert.match(readFileSync(join(root, 'dist/tools/read.js'), 'utf8'), /isError: false/);
    assert.ok(!reports(document, 'empty-result-as-error'));
  },
};

export async function run() {
  const results = {};
  for (const [name, test] of Object.entries(tests)) {
    results[name] = await test().then(
      () => 'passed',
      (error) => String(error.stack),
    );
  }
  writeFileSync(process.env.HOST_SUITE_RESULTS, JSON.stringify(results));
}
