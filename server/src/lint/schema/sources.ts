import type { Citation } from '../../formats/rule.ts';

const issue = (title: string, address: string): Citation => ({ title, url: `https://github.com/${address}` });

export const SOURCES = {
  specTools: {
    title: 'MCP specification: tools',
    url: 'https://modelcontextprotocol.io/specification/2026-07-28/server/tools',
  },
  outputRoot: issue('The TypeScript SDK refuses a list over one output schema', 'opentokenz/mcpx/issues/28'),
  arrayItems: issue('VS Code: "array type must have items"', 'agentscope-ai/ReMe/issues/84'),
  openAiShapes: issue('OpenAI refuses missing properties and items', 'bnb-chain/bnbchain-mcp/issues/68'),
  noProperties: issue('"object schema missing properties"', 'containers/kubernetes-mcp-server/issues/340'),
  rootCombinator: issue('Anthropic refuses anyOf at the root', 'marianfoo/mcp-sap-docs/pull/51'),
  propertyKeys: issue("Anthropic's pattern for property keys", 'ComposioHQ/composio/issues/2330'),
  cursorNames: issue("Cursor's limit of 60 characters", 'ComposioHQ/composio/issues/2788'),
  vscodeNames: issue('VS Code: tool names can be too long', 'microsoft/vscode/issues/243602'),
  emptyChoice: issue('Gemini refuses an empty string in an enum', 'sbroenne/mcp-server-excel/issues/607'),
  numericEnum: issue('Gemini refuses an enum of numbers', 'router-for-me/CLIProxyAPI/pull/1076'),
  missingType: issue('Gemini refuses a parameter with no type', 'google-gemini/gemini-cli/issues/4400'),
  longDescription: issue("OpenAI's limit of 1,024 characters", 'modelcontextprotocol/servers/issues/799'),
} satisfies Record<string, Citation>;
