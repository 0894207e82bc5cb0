import { basename } from 'node:path';
import { promisify } from 'node:util';
import { constants, deflateRaw } from 'node:zlib';
import * as vscode from 'vscode';
import { InputError, messageOf } from '../../../server/src/formats/errors.ts';
import type { FromInspector } from '../../../server/src/formats/inspector/shell.ts';
import type { FromTrace, ToTrace, TraceAction } from '../../../server/src/formats/inspector/trace.ts';
import { MAX_BYTES } from '../../../server/src/formats/limits.ts';
import {
  bytesOf,
  countLineBreaks,
  kindOfTrace,
  wholeLines,
} from '../../../server/src/workspace/trace-reader.ts';
import { loadPage } from '../panel.ts';
import { eventText } from './event-text.ts';

const SETTLE_MS = 300;
const DEFLATE_FROM_BYTES = 2 ** 16;

/** Each byte is copied many times on its way to the page, which costs more than deflating it. */
async function linesMessage(lines: Buffer): Promise<ToTrace> {
  const isDeflated = lines.length >= DEFLATE_FROM_BYTES;
  const options = { level: constants.Z_BEST_SPEED, chunkSize: lines.length };
  const bytes = isDeflated ? await promisify(deflateRaw)(lines, options) : lines;
  // A Buffer would be sent as JSON, and a view with all of the memory behind it.
  return { type: 'lines', bytes: new Uint8Array(bytes), isDeflated };
}

export interface ViewerServices {
  extension: vscode.Uri;
  act(action: TraceAction): unknown;
  judge(cassette: vscode.Uri): Promise<ToTrace>;
  showText(name: string, text: string): unknown;
}

/** Streams one trace file or cassette to its page. It only reads, so it needs no trust. */
export class TraceViewer {
  /** Where each part that has been reached begins. */
  private readonly parts = [{ offset: 0, line: 1 }];
  /** Taken once: a closed panel throws when asked for it. */
  private readonly webview: vscode.Webview;
  /** Messages wait for this, so that the file is read while the page loads. */
  private readonly listening: Promise<void>;
  private part = 0;
  private isCassette = false;
  /** Counts up whenever the reading under way is no longer wanted. */
  private reading = 0;

  constructor(
    private readonly uri: vscode.Uri,
    panel: vscode.WebviewPanel,
    private readonly services: ViewerServices,
  ) {
    this.webview = panel.webview;
    let loads = 0;
    this.listening = new Promise((listens) => {
      panel.webview.onDidReceiveMessage((message: FromInspector) => {
        if (message.type === 'screen') void this.receive(message.message as FromTrace);
        if (message.type !== 'ready') return;
        listens();
        // A tab that moves to another window loads its page anew.
        if (++loads > 1) void this.show(0);
      });
    });
    // The case may have been edited in another tab.
    const saves = vscode.workspace.onDidSaveTextDocument(
      ({ fileName }) => /\.jsonl?$/.test(fileName) && this.judge(),
    );
    // A cassette is recorded anew, and a trace grows while its job runs.
    const files = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(vscode.Uri.joinPath(uri, '..'), '*.jsonl'),
    );
    let settling: NodeJS.Timeout | undefined;
    for (const onChange of [files.onDidChange, files.onDidCreate]) {
      onChange(({ path }) => {
        if (path !== uri.path) return;
        clearTimeout(settling);
        settling = setTimeout(() => this.show(this.part), SETTLE_MS);
      });
    }
    panel.onDidDispose(() => {
      this.reading++;
      clearTimeout(settling);
      vscode.Disposable.from(saves, files).dispose();
    });
    loadPage(panel.webview, services.extension, 'file');
    void this.show(0);
  }

  private receive(message: FromTrace): unknown {
    if (message.type === 'act') return this.services.act(message);
    if (message.type === 'showPart') return this.show(message.part);
    if (message.type === 'openEvent') return this.openLine(message.seq);
    return vscode.commands.executeCommand('vscode.openWith', this.uri, 'default');
  }

  private async post(message: ToTrace): Promise<boolean> {
    await this.listening;
    return this.webview.postMessage({ type: 'screen', screen: 'trace', message });
  }

  /** A revision from git is no file on disk. */
  private async linesFrom(offset: number): Promise<AsyncIterable<Buffer>> {
    if (this.uri.scheme === 'file') return wholeLines(bytesOf(this.uri.fsPath, offset));
    return wholeLines([Buffer.from(await vscode.workspace.fs.readFile(this.uri)).subarray(offset)]);
  }

  private async show(part: number): Promise<unknown> {
    const start = this.parts[part];
    if (!start) return;
    const reading = ++this.reading;
    const name = basename(this.uri.path);
    const next = { ...start };
    this.part = part;
    try {
      for await (const bytes of await this.linesFrom(start.offset)) {
        const lines = await linesMessage(bytes);
        if (reading !== this.reading) return;
        if (next.offset - start.offset >= MAX_BYTES) {
          this.parts[part + 1] = next;
          return await this.post({ type: 'partEnd', more: true });
        }
        if (next.offset === 0) this.isCassette = kindOfTrace(bytes, name) === 'cassette';
        if (next.offset === start.offset)
          void this.post({ type: 'part', part, line: start.line, isCassette: this.isCassette });
        void this.post(lines);
        next.offset += bytes.length;
        next.line += countLineBreaks(bytes);
      }
      if (next.offset === 0) throw new InputError(`${name} is empty.`);
      await this.post({ type: 'partEnd', more: false });
      await this.judge();
    } catch (error) {
      if (reading === this.reading) await this.post({ type: 'refused', message: messageOf(error) });
    }
  }

  private async judge(): Promise<void> {
    if (this.isCassette && this.uri.scheme === 'file') await this.post(await this.services.judge(this.uri));
  }

  private async openLine(wanted: number): Promise<unknown> {
    let { offset, line } = this.parts[this.part]!;
    for await (const bytes of await this.linesFrom(offset)) {
      const text = bytes.toString().split('\n')[wanted - line];
      if (text) return this.services.showText(`line-${wanted}`, eventText(JSON.parse(text.trim())));
      line += countLineBreaks(bytes);
    }
  }
}
