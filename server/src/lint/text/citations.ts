import type { Citation } from '../../formats/rule.ts';

export const DEFINE_TOOLS: Citation = {
  title: 'Anthropic: Define tools',
  url: 'https://platform.claude.com/docs/agents-and-tools/tool-use/define-tools',
};

export const TOOL_SEARCH: Citation = {
  title: 'Anthropic: Tool search tool',
  url: 'https://platform.claude.com/docs/en/agents-and-tools/tool-use/tool-search-tool',
};

export const GAMING_PREFERENCES: Citation = {
  title: 'Gaming Tool Preferences in Agentic LLMs (arXiv 2505.18135, abstract)',
  url: 'https://huggingface.co/papers/2505.18135',
};
