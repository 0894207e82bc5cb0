import type { LintSettings, Problem, Rule } from '../../rule.ts';
import { toolWith } from '../../schema/examples.ts';
import { effectsIn } from '../../schema/hosts.ts';
import { SOURCES } from '../../schema/sources.ts';
import { isLegalName, renameFixes, SAFE_NAME_LENGTH } from '../../schema/tool-names.ts';
import { shown } from '../../schema/wording.ts';

const OPENAI_LIMIT = 64;
/** VS Code keeps this much of a server's name. */
const LONG_SERVER_NAME = 13;
const SHORT_SERVER_NAME = 8;

export const toolNameTooLong: Rule = {
  id: 'tool-name-too-long',
  code: 'AX2002',
  group: 'portable',
  severity: 'error',
  summary: "A tool name is too long for a host, alone or after the server's name.",
  rationale:
    "OpenAI refuses a request with a name over 64 characters, which is an error. Hosts also put the server's name in front: VS Code then cuts the whole at 64 and Gemini CLI at 63, and Cursor is reported to hide a tool when both names together pass 60. Those are warnings.\n\nUsers choose the server's name. Where it is unknown, a name that fails after 8 characters is a warning, and one that fails after 13 is advice.",
  citations: [SOURCES.cursorNames, SOURCES.vscodeNames],
  remedy: `Keep the name to ${SAFE_NAME_LENGTH} characters, and say the rest in the description.`,
  examples: {
    bad: [
      toolWith({ name: 'list_all_open_issues_of_a_project_sorted_by_the_date_of_their_last_comment' }),
      {
        server: { name: 'acme-issue-tracker-production-europe' },
        tools: [toolWith({ name: 'list_issues_by_date_of_last_comment' })],
      },
    ],
    good: [toolWith({ name: 'list_issues_by_date_of_last_comment' })],
  },
  checkCatalog(context) {
    const alwaysFits = Math.min(SAFE_NAME_LENGTH, 58 - (context.serverName?.length ?? 0));
    for (const tool of context.tools) {
      const { name } = tool;
      const fault = name.length > alwaysFits && isLegalName(name) && faultOf(name.length, context);
      if (!fault) continue;
      const message = `The tool name has ${name.length} characters. ${fault.message}.`;
      const fixes = renameFixes(tool, context.tools);
      context.report({ path: ['name'], severity: fault.severity, message, fixes }, tool);
    }
  },
};

function faultOf(length: number, settings: LintSettings): Pick<Problem, 'severity' | 'message'> | undefined {
  if (length > OPENAI_LIMIT && settings.hosts.has('openai')) {
    return { severity: 'error', message: `OpenAI refuses the request above ${OPENAI_LIMIT}` };
  }
  const after = (server: number): string =>
    effectsIn(settings, {
      vscode: 'mcp__'.length + Math.min(server, LONG_SERVER_NAME) + length > 64 && 'cuts it',
      gemini: 'mcp__'.length + server + length > 63 && 'cuts it in its CLI',
      cursor: server + length > 60 && 'is reported to hide the tool',
    });
  const { serverName } = settings;
  if (serverName !== undefined) {
    const effects = after(serverName.length);
    return effects
      ? { severity: 'warning', message: `After the server's name ${shown(serverName)}, ${effects}` }
      : undefined;
  }
  const server = [SHORT_SERVER_NAME, LONG_SERVER_NAME].find(after);
  if (server === undefined) return undefined;
  return {
    severity: server === SHORT_SERVER_NAME ? 'warning' : 'info',
    message: `After a server name of ${server} characters, ${after(server)}`,
  };
}
