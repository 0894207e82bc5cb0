import { InputError } from '../../formats/errors.ts';
import { KEY_VARIABLES } from '../../formats/names.ts';
import { didYouMean } from '../../formats/suggest.ts';
import { listOf } from '../../formats/words.ts';
import type { Dialect, Endpoint } from './dialect.ts';

export interface Provider {
  keyVariable: string;
  keyIsOptional?: boolean;
  /** The first that is set wins. */
  urlVariables: string[];
  defaultUrl?: string;
  /** The provider's own origins, where its key may go whoever names them. */
  home?: RegExp;
  /** Its id in the price list. Without one, the base URL tells. */
  pricedAs?: string;
  /** From so many tokens of tools on, its prompt cache can serve one trial what another has sent. */
  cachesFrom?: number;
  connect(endpoint: Endpoint): Promise<Dialect>;
}

const PROVIDERS: Record<string, Provider> = {
  anthropic: {
    keyVariable: KEY_VARIABLES.anthropic,
    urlVariables: ['ANTHROPIC_BASE_URL'],
    defaultUrl: 'https://api.anthropic.com',
    home: /^https:\/\/api\.anthropic\.com$/,
    pricedAs: 'anthropic',
    cachesFrom: 512,
    connect: async (endpoint) => (await import('./anthropic.ts')).anthropicMessages(endpoint),
  },
  openai: {
    keyVariable: KEY_VARIABLES.openai,
    urlVariables: ['OPENAI_BASE_URL'],
    defaultUrl: 'https://api.openai.com/v1',
    home: /^https:\/\/(\w+\.)?api\.openai\.com$/,
    pricedAs: 'openai',
    cachesFrom: 1024,
    connect: async (endpoint) => (await import('./responses.ts')).openAiResponses(endpoint),
  },
  google: {
    keyVariable: KEY_VARIABLES.google,
    urlVariables: ['GOOGLE_GEMINI_BASE_URL'],
    defaultUrl: 'https://generativelanguage.googleapis.com',
    home: /^https:\/\/generativelanguage\.googleapis\.com$/,
    pricedAs: 'google',
    cachesFrom: 2048,
    connect: async (endpoint) => (await import('./gemini.ts')).geminiContent(endpoint),
  },
  qwen: {
    keyVariable: KEY_VARIABLES.qwen,
    urlVariables: ['QWEN_BASE_URL', 'QWEN_CHAT_COMPLETIONS_URL'],
    home: /^https:\/\/(dashscope(-intl|-us)?|[\w.-]+\.maas)\.aliyuncs\.com$/,
    connect: async (endpoint) => (await import('./chat.ts')).qwenChat(endpoint),
  },
  'openai-compatible': {
    keyVariable: KEY_VARIABLES['openai-compatible'],
    keyIsOptional: true,
    urlVariables: ['OPENAI_COMPATIBLE_BASE_URL'],
    connect: async (endpoint) => (await import('./chat.ts')).compatibleChat(endpoint),
  },
};

/** A name may hold colons and slashes of its own. */
export function parseModelId(id: string): { provider: Provider; name: string } {
  const [, prefix = '', name] = /^([^:]+):(\S.*)$/.exec(id) ?? [];
  const known = Object.keys(PROVIDERS);
  if (name && known.includes(prefix)) return { provider: PROVIDERS[prefix]!, name };
  const fault = name
    ? `The model "${id}" names an unknown provider.${didYouMean(prefix, known)}`
    : `Give the model "${id}" as PROVIDER:NAME.`;
  throw new InputError(`${fault} The providers are ${listOf(known)}. In the editor there is also vscode.`);
}
