import type { Evidence, Finding } from '../../formats/finding.ts';
import type { RuleInfo } from '../../formats/rule.ts';
import { frameEvidence, type Frame } from '../../mcp/frame.ts';
import { SPEC } from '../citations.ts';
import { findingOf } from '../finding.ts';

export const stdoutNoise: RuleInfo = {
  id: 'stdout-noise',
  code: 'AX7003',
  group: 'protocol',
  severity: 'error',
  summary: 'The server writes something to stdout that is not an MCP message.',
  rationale:
    'On stdio, stdout is the wire. A banner or a log line, in JSON or not, makes one host report a parse error and another drop the server, and output with no line break destroys the message after it. Anything may go to stderr.',
  citations: [SPEC.transports, SPEC.modernStdio],
  remedy:
    'Write it to stderr: console.error in Node, print(…, file=sys.stderr) in Python, log.Print in Go. Point loggers and child processes there too.',
};

const KEPT = 200;
const SHOWN = 5;
const LINES_OF_ONE = 4;

/** The distinct things that were printed. Lines that differ only in their numbers come from one statement. */
export class NoiseLog {
  private readonly byShape = new Map<string, Evidence[]>();
  /** The lines of what is being printed, until a message comes. */
  private current?: Evidence[];

  see(frame: Frame): void {
    if (frame.kind !== 'noise') return void (this.current = undefined);
    const line = frameEvidence(frame);
    if (this.current && /^(?:\s|[}\]│├└║╠╚╰]|$)/.test(line.text)) {
      if (this.current.length < LINES_OF_ONE) this.current.push(line);
      return;
    }
    const shape = line.text.replace(/[\da-f-]*\d[\da-f-]*/gi, '0').trim();
    this.current = [line];
    if (!this.byShape.has(shape) && this.byShape.size < KEPT) this.byShape.set(shape, this.current);
  }

  findings(): Finding[] {
    // The very first is nearly always from the start-up; calls that overlap print in any order.
    const [first, ...later] = this.byShape.keys();
    const shapes = first === undefined ? [] : [first, ...later.sort()].slice(0, SHOWN);
    return shapes.map((shape) => {
      const evidence = this.byShape.get(shape) ?? [];
      const [what, remedy = stdoutNoise.remedy] = describe(evidence.map(({ text }) => text));
      return findingOf(stdoutNoise, {
        message: `The server writes ${what} to stdout, which may carry only MCP messages. Hosts report a parse error or drop the connection.`,
        remedy,
        evidence,
      });
    });
  }
}

function describe([line = '', ...more]: string[]): [what: string, remedy?: string] {
  if (line === '\uFEFF') return ['a byte order mark', 'Write UTF-8 with no byte order mark.'];
  if (line.trim() === '') return ['an empty line'];
  if (line === '{' && more.some((each) => /^\s*"(?:jsonrpc|result)":/.test(each)))
    return [
      'a message that is spread over several lines',
      'Write each message on one line, with no indentation.',
    ];
  if (/^\{\s*['"]jsonrpc['"]/.test(line)) {
    return [
      'a message that is not valid JSON',
      /[:,[] ?-?(?:NaN|Infinity)\b/.test(line)
        ? 'JSON has no NaN or Infinity: send null in their place.'
        : 'Write each message with a JSON serializer, whole and on one line.',
    ];
  }
  return [line.startsWith('{"') ? 'a JSON log line' : 'a line of plain text'];
}
