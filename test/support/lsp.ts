import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { createMessageConnection } from 'vscode-languageserver/node';
import { cliPath } from './cli.ts';

/** What VS Code offers. An editor that offers nothing is `{}`. */
export const RICH_CLIENT = {
  textDocument: { diagnostic: {}, codeAction: { resolveSupport: { properties: ['edit'] } } },
  window: { showDocument: { support: true } },
  workspace: {
    workspaceFolders: true,
    diagnostics: { refreshSupport: true },
    didChangeWatchedFiles: { dynamicRegistration: true },
    workspaceEdit: {
      documentChanges: true,
      resourceOperations: ['create'],
      changeAnnotationSupport: {},
      snippetEditSupport: true,
    },
  },
};

export const uriOf = (...path) => pathToFileURL(join(...path)).href;

/** An editor, connected to the built language server over its standard streams. */
export async function startEditor(folders = [], capabilities = RICH_CLIENT) {
  const child = spawn(process.execPath, [cliPath, 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createMessageConnection(child.stdout, child.stdin);
  const exited = once(child, 'exit');
  const stop = async () => {
    await connection.sendRequest('shutdown');
    await connection.sendNotification('exit');
    return exited;
  };
  onTestFinished(async () => {
    if (child.exitCode === null) await stop();
    connection.dispose();
  });
  /** The server's requests and notifications, as [method, params]. */
  const heard = [];
  connection.onNotification((method, params) => void heard.push([method, params]));
  connection.onRequest((method, params) => (heard.push([method, params]), null));
  connection.listen();
  const workspaceFolders = folders.map((folder) => ({ uri: uriOf(folder), name: folder }));
  const initialized = await connection.sendRequest('initialize', {
    processId: null,
    rootUri: null,
    workspaceFolders: folders.length > 0 ? workspaceFolders : null,
    capabilities,
  });
  await connection.sendNotification('initialized', {});

  function open(uri, content, languageId = 'json') {
    const text = typeof content === 'string' ? content : JSON.stringify(content, null, 2);
    const model = TextDocument.create(uri, languageId, 1, text);
    const textDocument = { uri };
    const send = (method, params) =>
      connection.sendRequest(`textDocument/${method}`, { textDocument, ...params });
    const rangeOf = (needle) => {
      const start = model.getText().indexOf(needle);
      if (start < 0) throw new Error(`The document has no ${needle}`);
      return { start: model.positionAt(start), end: model.positionAt(start + needle.length) };
    };
    const change = (contentChanges) => {
      TextDocument.update(model, contentChanges, model.version + 1);
      const versioned = { uri, version: model.version };
      void connection.sendNotification('textDocument/didChange', { textDocument: versioned, contentChanges });
    };
    void connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId, version: 1, text },
    });
    return {
      model,
      change,
      replace: (needle, text) => change([{ range: rangeOf(needle), text }]),
      apply: (edits) => change([{ text: TextDocument.applyEdits(model, edits) }]),
      close: () => connection.sendNotification('textDocument/didClose', { textDocument }),
      report: (previousResultId?) => send('diagnostic', { previousResultId }),
      diagnostics: async (rule?) =>
        (await send('diagnostic', {})).items.filter(({ code }) => !rule || code === rule),
      actions: (needle, only?) =>
        send('codeAction', { range: rangeOf(needle), context: { diagnostics: [], only } }),
      at: (method, needle) => send(method, { position: rangeOf(needle).start }),
    };
  }
  const all = (method) => heard.filter(([name]) => name === method).map(([, params]) => params);
  return { stop, connection, capabilities: initialized.capabilities, open, all };
}
