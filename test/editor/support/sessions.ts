import { claudeCode, jsonl, STORY } from '../../import/support.ts';

const steps = [...STORY, ['close_issue', {}, '<img src=x onerror=alert(1)>', true], ['Bash', {}, 'ok']];

/** Three sessions of an agent, as a transcript to import. */
export const SESSIONS = jsonl(['a', 'b', 'c'].flatMap((session) => claudeCode(steps, session)));
