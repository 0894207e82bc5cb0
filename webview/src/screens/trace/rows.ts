import type { ShownEvent } from '../../../../server/src/formats/inspector/shell.ts';
import type { TrialEvent } from '../../../../server/src/formats/trial.ts';
import { count, dollars } from '../../../../server/src/formats/words.ts';

type RowKind = 'turn' | 'call' | 'frame' | 'output' | 'job';

/** How an event reads in the timeline. */
export interface Reading {
  kind: RowKind;
  icon: string;
  /** What the icon says. */
  meaning: string;
  label: string;
  text: string;
  faulty?: boolean;
  /** It ended at the event's time. */
  duration_ms?: number;
  tokens?: number;
  /** Shown with the whole text. */
  facts?: (string | false | undefined)[];
}

const IS_ERROR = /"isError":\s*true/;

export function readEvent(event: ShownEvent): Reading | undefined {
  switch (event.type) {
    case 'frame': {
      const { direction, kind, label, text, duration_ms } = event;
      if (kind === 'noise')
        return {
          kind: 'frame',
          icon: 'warning',
          meaning: 'noise',
          label: 'not JSON-RPC',
          text,
          faulty: true,
        };
      // A server of an older revision is right not to know server/discover.
      const faulty =
        kind === 'error' ? label !== 'server/discover' : kind === 'result' && IS_ERROR.test(text);
      const icon = faulty ? 'close' : direction === 'sent' ? 'arrow-right' : 'arrow-left';
      return { kind: 'frame', icon, meaning: `${direction} ${kind}`, label, text, faulty, duration_ms };
    }
    case 'http': {
      const text = `${event.method} ${event.url} ${event.status}`;
      return {
        kind: 'frame',
        icon: 'globe',
        meaning: 'HTTP',
        label: 'http',
        text,
        faulty: event.status >= 400,
      };
    }
    case 'stderr':
    case 'build':
      return { kind: 'output', icon: 'output', meaning: 'output', label: event.type, text: event.text };
    case 'step':
      return { kind: 'job', icon: 'debug-stackframe-dot', meaning: 'step', label: event.text, text: '' };
    case 'note':
      return { kind: 'job', icon: 'note', meaning: 'note', label: 'note', text: event.text };
    case 'findings': {
      const text = event.findings
        .map(({ tool, message, rule }) => `${tool ? `${tool}: ` : ''}${message} (${rule})`)
        .join('\n');
      return {
        kind: 'job',
        icon: 'lightbulb',
        meaning: 'findings',
        label: count(event.findings.length, 'finding'),
        text,
      };
    }
    case 'trial':
      return readTrialEvent(event.event);
    case 'judged': {
      const { outcome, case_id, message = '' } = event.report;
      return {
        kind: 'job',
        icon: 'law',
        meaning: 'verdict',
        label: `${case_id}: ${outcome}`,
        text: message,
        faulty: outcome === 'failed',
      };
    }
    case 'finished':
      return event.error === undefined
        ? undefined
        : {
            kind: 'job',
            icon: 'stop-circle',
            meaning: 'end',
            label: 'stopped',
            text: event.error,
            faulty: true,
          };
    default:
      return undefined;
  }
}

function readTrialEvent(event: TrialEvent): Reading | undefined {
  const has = (field: string): boolean => !('unrecorded' in event && event.unrecorded?.includes(field));
  switch (event.type) {
    case 'trial': {
      const facts = [
        event.case_id,
        event.model,
        has('tools_shown') && `${count(event.tools_shown, 'tool')} shown`,
        event.principal && `as ${event.principal}`,
      ];
      return {
        kind: 'turn',
        icon: 'account',
        meaning: 'request',
        label: 'request',
        text: has('request') ? event.request : 'not in the transcript',
        facts,
      };
    }
    case 'turn': {
      const { usage, cost_usd, stop, calls, duration_ms } = event;
      const facts = [
        has('usage') &&
          `${count(usage.input, 'token')} in, ${usage.output} out${usage.estimated ? ' (estimated)' : ''}`,
        usage.cache_read > 0 && `${usage.cache_read} from the cache`,
        cost_usd !== null && dollars(cost_usd),
        event.model_id,
      ];
      const label = {
        answer: 'answer',
        calls: `model makes ${count(calls, 'call')}`,
        length: 'cut off',
        refusal: 'refusal',
      }[stop];
      const [tokens, faulty] = [usage.input + usage.output, stop === 'length' || stop === 'refusal'];
      return {
        kind: 'turn',
        icon: 'sparkle',
        meaning: 'model turn',
        label,
        text: event.text,
        faulty,
        duration_ms: has('duration_ms') ? duration_ms : undefined,
        tokens: has('usage') ? tokens : undefined,
        facts,
      };
    }
    case 'provider_error': {
      const facts = [event.status !== undefined && `HTTP ${event.status}`, event.retried && 'retried'];
      return {
        kind: 'turn',
        icon: 'cloud',
        meaning: 'provider error',
        label: event.kind,
        text: event.message,
        faulty: true,
        facts,
      };
    }
    case 'call': {
      const faults = event.schema_faults.map(({ pointer, message }) => `${pointer} ${message}`.trim());
      if (!event.listed) faults.push('no such tool');
      if (event.unparsable !== undefined) faults.push('the arguments are no JSON object');
      const text = event.unparsable ?? (has('arguments') ? JSON.stringify(event.arguments) : '');
      return {
        kind: 'call',
        icon: 'tools',
        meaning: 'call',
        label: event.tool,
        text,
        faulty: faults.length > 0,
        facts: [has('access') && event.access, event.server, ...faults],
      };
    }
    case 'result': {
      const { source, is_error: faulty, text, duration_ms } = event;
      const label = {
        server: faulty ? 'error' : 'result',
        stub: 'stub result',
        fault: 'injected fault',
        blocked: 'blocked',
      }[source];
      const facts = [
        event.fault,
        event.blocked,
        event.lost && 'the server never answered',
        event.elicited && 'the server asked to confirm',
      ];
      return {
        kind: 'call',
        icon: faulty ? 'close' : 'newline',
        meaning: 'result',
        label,
        text,
        faulty,
        duration_ms: has('duration_ms') ? duration_ms : undefined,
        facts,
      };
    }
    case 'ledger':
      return {
        kind: 'output',
        icon: 'book',
        meaning: "the server's ledger",
        label: 'ledger',
        text: JSON.stringify(event.entry),
      };
    case 'state':
      return {
        kind: 'call',
        icon: 'database',
        meaning: 'state check',
        label: `state: ${event.tool}`,
        text: event.text,
        faulty: event.is_error,
        facts: [JSON.stringify(event.arguments)],
      };
    case 'end':
      if (event.reason === 'answer' || event.reason === 'unrecorded') return undefined;
      return {
        kind: 'turn',
        icon: 'stop-circle',
        meaning: 'end',
        label: `stopped: ${event.reason}`,
        text: event.message ?? '',
        faulty: true,
      };
    default:
      return undefined;
  }
}
