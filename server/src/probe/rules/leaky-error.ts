import { wordsOf } from '../../lint/text/words.ts';
import type { Tool } from '../../lint/tool.ts';
import { complains } from '../tools/reading.ts';
import { about, isInvalid, type ToolRule } from '../tools/trial.ts';

const READ = 20_000;
const SECRET =
  /(?<=\w:\/\/[^\s:/@]{1,100}:)[^\s@/]{3,200}(?=@)|(?<=\bBearer )(?=\S{0,40}\d)[\w.~+/=-]{16,}|\b(?:sk|pk|rk)[-_](?=\S{0,40}\d)[\w-]{16,}|\b(?:gh[pousr]_|github_pat_|xox[abp]-|glpat-|AKIA|AIza)[\w-]{12,}|(?<=\b(?:password|passwd|secret|api_?key|access_token)=)[^\s&;,"']{6,}/gi;
const STACK =
  /(?:\n|\\n)[ \t]*at [^\n]{1,300}?:\d+|Traceback \(most recent call last\)|File \\?"[^"\n]{1,300}", line \d+|goroutine \d+ \[|\.(?:go|rs|rb):\d+|\n#\d+ \S+\(\d+\)/;
const SQL =
  /\bSELECT\b[^\n]{1,300}\bFROM\b|\bINSERT INTO\b|\bUPDATE \S+ SET\b|SQLSTATE|SQLITE_[A-Z]+|syntax error at or near|sqlite3\.\w+Error/;
const PATH =
  /(?:^|[\s'"(=])(?:file:\/\/)?(?:\/(?:home|Users|root|var|srv|opt|usr|etc|app|tmp)\/|[A-Z]:\\)[^\s'")]+/;
const WORKS_ON_FILES =
  /\b(?:(?:file)?paths?|file(?:name)?s?|dirs?|director(?:y|ies)|folders?|repo|repository|cwd|root)\b/;

export const credentialsIn = (text: string): string[] => text.slice(0, READ).match(SECRET) ?? [];

export const leakyError: ToolRule = {
  id: 'leaky-error',
  code: 'AX8011',
  group: 'behaviour',
  severity: 'warning',
  summary: "An error's text holds a stack trace, a path on the server, SQL or a credential.",
  rationale:
    "The text goes to the model's provider and into the user's transcript, and gives the model nothing to act on. Paths are left alone for a tool that works on files, and SQL for one that works on a database.",
  citations: [],
  remedy: 'Write the details to stderr, and answer with one sentence on what went wrong and what to try.',
  *judge(trial) {
    for (const call of trial.calls) {
      if (!call.reading || !(isInvalid(call) ? complains(call.reading) : call.reading.readsAsError)) continue;
      const leak = leakIn(call.reading.text.slice(0, READ), trial.tool);
      if (!leak) continue;
      yield {
        ...about(trial, call),
        cause: leak,
        message: `The error text of ${trial.tool.name} leaks ${leak}. Such internals reach the model and the user's transcript.`,
      };
    }
  },
};

function leakIn(text: string, { name, description, parameters }: Tool): string | undefined {
  const names = [name, ...parameters.map(({ key }) => key)].join(' ');
  if (credentialsIn(text).length > 0) return 'a secret';
  if (STACK.test(text)) return 'a stack trace';
  if (SQL.test(text) && !/sql|database/i.test(`${names} ${description}`)) return 'SQL';
  return PATH.test(text) && !WORKS_ON_FILES.test(wordsOf(names).join(' '))
    ? "a path on the server's disk"
    : undefined;
}
