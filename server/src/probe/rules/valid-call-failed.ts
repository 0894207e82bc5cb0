import { INTERNAL_ERROR, INVALID_PARAMS, METHOD_NOT_FOUND } from '../error-codes.ts';
import {
  about,
  answeredCalls,
  succeeded,
  type AnsweredCall,
  type ToolRule,
  type Trial,
} from '../tools/trial.ts';
import { isEmptyAsError } from './empty-result-as-error.ts';
import { showsRuntimeFault } from './opaque-error.ts';
import { SDK_REFUSED_OUTPUT } from './structured-content-mismatch.ts';

const UNKNOWN_TOOL =
  /unknown tool|no such tool|\btool (?:\S+ )?(?:not found|is not (?:known|registered))|not implemented/i;
const SDK_REFUSED_RESULT = /^(?:MCP error -\d+: )*Invalid tools\/call result/;
const REFUSES_ARGUMENTS =
  /invalid (?:argument|param|input)|validation error|is required|missing (?:required|argument|param)|must (?:be|provide)/i;

export const validCallFailed: ToolRule = {
  id: 'valid-call-failed',
  code: 'AX8012',
  group: 'behaviour',
  severity: 'warning',
  summary: 'A listed tool is unknown when called, or fails on arguments that its schema allows.',
  rationale:
    'A model has only the schema to go by. Where we had to guess a value, or the failure may come from the state of the server, the tool is listed as not measured instead.',
  citations: [],
  remedy: 'Make the schema say what the handler needs: required parameters, enums and bounds.',
  *judge(trial) {
    const { name } = trial.tool;
    const [call, ...rest] = answeredCalls(trial);
    if (call?.kind !== 'valid') return;
    const bare = rest.find(({ kind }) => kind === 'bare');
    if (bare?.reading.flagged && succeeded(call) && showsRuntimeFault(bare.reading.text)) {
      yield {
        ...about(trial, bare),
        cause: 'bare',
        message: `${name} needs no arguments, but fails when a host leaves "arguments" out.`,
        remedy: 'Take missing "arguments" as {}.',
      };
    }
    const { text, flagged } = call.reading;
    if (!flagged || isEmptyAsError(trial, call) || SDK_REFUSED_OUTPUT.test(text)) return;
    if (SDK_REFUSED_RESULT.test(text)) {
      yield {
        ...about(trial, call),
        cause: 'result',
        message: `The handler of ${name} returns something that is no tool result, so its SDK sends an error in its place.`,
        remedy:
          'Return {"content": [{"type": "text", "text": …}]}, and see that the text is a string and never undefined.',
      };
      return;
    }
    // A tool that looks up other tools may say this of the name that we guessed.
    const isAboutItself = text.includes(name) || !trial.valid?.guessed.length;
    if (codeOf(call) === METHOD_NOT_FOUND || (isAboutItself && UNKNOWN_TOOL.test(text.slice(0, 200)))) {
      yield {
        ...about(trial, call),
        cause: 'unknown',
        message: `${name} is listed, but a call to it is answered as if the tool were unknown or not implemented.`,
        remedy: 'Handle the name that tools/list gives, or take the tool off the list.',
      };
    } else if (isOwnFault(trial, call)) {
      yield {
        ...about(trial, call),
        message: `${name} fails on valid arguments that its schema allows, so a model that follows the schema cannot use it.`,
      };
    }
  },
};

const codeOf = ({ reply }: AnsweredCall): number | undefined =>
  reply.kind === 'error' ? reply.code : undefined;

function isOwnFault({ valid }: Trial, call: AnsweredCall): boolean {
  const { text } = call.reading;
  if (valid?.guessed.length) return false;
  const code = codeOf(call);
  return (
    code === INVALID_PARAMS ||
    code === INTERNAL_ERROR ||
    showsRuntimeFault(text) ||
    REFUSES_ARGUMENTS.test(text.slice(0, 400))
  );
}
