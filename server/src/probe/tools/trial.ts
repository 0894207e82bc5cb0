import type { NotMeasured } from '../../formats/finding.ts';
import { toPointer, type JsonObject, type Path } from '../../formats/json.ts';
import type { RuleInfo } from '../../formats/rule.ts';
import { replyEvidence } from '../../mcp/frame.ts';
import type { ValidArguments } from '../arguments/valid.ts';
import type { Attempt } from '../battery/line.ts';
import type { FindingDetails } from '../finding.ts';
import type { ClearedTool } from '../safety.ts';
import type { Reading } from './reading.ts';

const INVALID_KINDS = ['missing', 'no-arguments', 'wrong-type', 'out-of-range'] as const;
type CallKind =
  'valid' | 'bare' | 'repeat' | 'no-match' | 'limit' | 'payload' | 'overlap' | (typeof INVALID_KINDS)[number];

export interface Call {
  kind: CallKind;
  /** Left out of the request if undefined. */
  arguments?: JsonObject;
  /** The one in which it differs from the valid call. */
  parameter?: string;
  /** Completes "a call to get_book …". */
  how: string;
}

export interface MadeCall extends Call, Attempt {
  /** Missing if no reply came. */
  reading?: Reading;
}

/** The battery's calls to one tool, in order. */
export interface Trial extends ClearedTool {
  /** Missing if we could make none. */
  valid?: ValidArguments;
  calls: MadeCall[];
  notMeasured?: NotMeasured;
}

export interface ToolRule extends RuleInfo {
  /** Only the first finding of each cause is kept. */
  judge(trial: Trial, revision: string): Iterable<FindingDetails>;
}

export type AnsweredCall = MadeCall & { reading: Reading };

export const isInvalid = ({ kind }: Call): boolean => (INVALID_KINDS as readonly string[]).includes(kind);

/** The calls whose replies say something of the tool: not our megabyte, nor a backend's refusal. */
export function answeredCalls({ calls }: Trial): AnsweredCall[] {
  return calls.filter(
    (call): call is AnsweredCall =>
      call.reading !== undefined && call.kind !== 'payload' && !call.reading.backendRefusal,
  );
}

export function succeeded({ reading }: MadeCall): boolean {
  return reading !== undefined && !reading.flagged && !reading.readsAsError;
}

/** Where a finding on this call belongs, and the frames that show it. `path` starts at the tool. */
export function about(
  { tool, index }: Trial,
  call: MadeCall,
  path: Path = ['name'],
): Pick<FindingDetails, 'tool' | 'pointer' | 'evidence'> {
  return {
    tool: tool.name,
    pointer: toPointer(['tools', index, ...path]),
    evidence: replyEvidence(call.reply),
  };
}

export function parameterPath({ tool }: Trial, { parameter }: Call): Path | undefined {
  return tool.parameters.find(({ key }) => key === parameter)?.path;
}
