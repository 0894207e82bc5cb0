import picocolors from 'picocolors';
import type { Colors } from 'picocolors/types.js';
import { jsonText, printable, withoutCiCommands } from '../report/printable.ts';

// A reader such as `head` may leave early. The job still ends tidily, with its own status.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'EIO') throw error;
  });
}

export function colorsFor(stream: NodeJS.WriteStream): Colors {
  const { NO_COLOR, FORCE_COLOR = '0', TERM } = process.env;
  return picocolors.createColors(
    !NO_COLOR && (FORCE_COLOR !== '0' || (stream.isTTY === true && TERM !== 'dumb')),
  );
}

export function printJson(document: unknown): void {
  process.stdout.write(jsonText(document));
}

export function printText(text: string): void {
  process.stdout.write(withoutCiCommands(text));
}

/** To stderr. The text may come from a server. */
export function printAside(text: string, paint: (line: string) => string = String): void {
  const lines = text.split('\n').map((line) => paint(withoutCiCommands(printable(line))));
  process.stderr.write(`${lines.join('\n')}\n`);
}

export function printError(message: string): void {
  printAside(`mcp-assay: ${message}`, colorsFor(process.stderr).red);
}

export function drained(): Promise<unknown> {
  return Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))),
  );
}

/** Leaves as soon as the output is out, whatever sockets or timers are still open. */
export async function exit(code: number): Promise<never> {
  await drained();
  process.exit(code);
}
