import * as vscode from 'vscode';
import { member, type Json } from '../../../server/src/formats/json.ts';
import { clip } from '../../../server/src/formats/words.ts';
import { asText } from '../host.ts';

const SHOWN_TEXT = 200;

/** Undefined if the user backs out. With no `tool`, the job is to find one. */
export async function chooseTool(tools: readonly Json[]): Promise<{ tool?: string } | undefined> {
  const named = tools.flatMap((entry) => {
    const [tool, text] = [member(entry, 'name'), member(entry, 'description')];
    if (typeof tool !== 'string') return [];
    return {
      tool,
      label: asText(tool),
      description: typeof text === 'string' ? asText(clip(text, SHOWN_TEXT)) : '',
    };
  });
  if (named.length === 0) return {};
  const blamed = { tool: undefined, label: '$(lightbulb) The tool that most failures are blamed on' };
  return vscode.window.showQuickPick([blamed, ...named], {
    title: 'Improve a description',
    matchOnDescription: true,
  });
}
