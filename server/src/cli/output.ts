import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import picocolors from 'picocolors';
import type { Colors } from 'picocolors/types.js';
import { InputError } from '../formats/errors.ts';
import { jsonText, printable, withoutCiCommands } from '../report/printable.ts';
import { causeOf } from '../workspace/files.ts';

// A reader such as `head` may leave early, and a log may fill its disk. The job still ends tidily, with its own status.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

/** A result that a file cannot take whole is an error: Node's own stream would drop the rest in silence. */
export function printResult(text: string): void {
  const { fd } = process.stdout;
  // Pipes and terminals.
  if (process.stdout instanceof Socket) return void process.stdout.write(text);
  try {
    writeFileSync(fd, text);
  } catch (error) {
    throw new InputError(`Cannot write the standard output: ${causeOf(error)}.`);
  }
}

export function colorsFor(stream: NodeJS.WriteStream): Colors {
  const { NO_COLOR, FORCE_COLOR = '0', TERM } = process.env;
  return picocolors.createColors(
    !NO_COLOR && (FORCE_COLOR !== '0' || (stream.isTTY === true && TERM !== 'dumb')),
  );
}

export function printJson(document: unknown): void {
  printResult(jsonText(document));
}

export function printText(text: string): void {
  printResult(withoutCiCommands(text));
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
