import { createWriteStream, existsSync, statSync, type WriteStream } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { finished } from 'node:stream/promises';
import { messageOf } from '../../formats/errors.ts';
import type { JobEvent } from '../../formats/events.ts';
import { MAX_BYTES } from '../../formats/limits.ts';
import { CONFIG_FILE, LOCAL_FOLDER } from '../../formats/names.ts';
import { settledWithin } from '../../mcp/wait.ts';
import { makeLocalPart } from '../../workspace/local-folder.ts';
import { traceName } from '../../workspace/trace-file.ts';

/** A host may stay open for weeks, and must not fill the disk through us. */
const LARGEST_MB = 1024;
const FLUSH_MS = 2000;

/** The project that a path in the server's command lies in, if MCP Assay has been used there. Else `cwd`. */
export function workspaceOf(command: readonly string[], cwd: string): string {
  const paths = command.map((word) => resolve(cwd, word)).filter((path) => existsSync(path));
  // The first word is often a runtime that lives elsewhere, so it is tried last.
  for (const path of [...paths.slice(1), ...paths.slice(0, 1)]) {
    for (let folder = path; folder !== dirname(folder); folder = dirname(folder)) {
      if ([CONFIG_FILE, join(LOCAL_FOLDER, 'catalogs')].some((name) => existsSync(join(folder, name))))
        return folder;
    }
  }
  return cwd;
}

/** A trace that is never pruned. At its first fault it says so once, and takes no more. */
export class Recording {
  private stream?: WriteStream;
  private size = 0;
  private hasStopped = false;

  constructor(
    private readonly root: string,
    private readonly warn: (text: string) => void,
  ) {
    try {
      // A slip in a host's configuration makes no folders.
      statSync(root);
      this.stream = createWriteStream(join(makeLocalPart(root, 'recordings'), traceName('record')), {
        mode: 0o600,
      });
      this.stream.on('error', (error) => this.stop(error.message));
    } catch (error) {
      this.stop(messageOf(error));
    }
  }

  write(event: JobEvent): void {
    const { stream } = this;
    if (!stream || this.hasStopped) return;
    if (stream.writableLength > MAX_BYTES * 2) return this.stop('the disk does not keep up');
    const line = `${JSON.stringify(event)}\n`;
    this.size += line.length;
    if (this.size > LARGEST_MB * 2 ** 20) return this.stop(`the recording has reached ${LARGEST_MB} MB`);
    stream.write(line);
  }

  async close(): Promise<void> {
    if (this.stream)
      await settledWithin(
        finished(this.stream.end()).catch(() => {}),
        FLUSH_MS,
      );
  }

  private stop(cause: string): void {
    if (!this.hasStopped) this.warn(`Not recording in ${this.root}: ${cause}. The server goes on.`);
    this.hasStopped = true;
  }
}
