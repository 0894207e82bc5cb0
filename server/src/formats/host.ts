import type { EditorAnswer, EditorRequest } from './editor-model.ts';

export interface Choice {
  value: string;
  label: string;
  detail?: string;
}

/**
 * What a job may ask of the terminal or the editor. Each method takes one plain value, so that it can
 * cross to another process. A question yields undefined when it is dismissed or nobody is there.
 */
export interface Host {
  confirm(question: { message: string; detail?: string; action: string }): Promise<boolean | undefined>;
  pick(question: { message: string; choices: Choice[] }): Promise<string | undefined>;
  checklist(question: { message: string; choices: Choice[] }): Promise<string[] | undefined>;
  input(question: { message: string; initial?: string; password?: boolean }): Promise<string | undefined>;
  /** False if nobody is there to see the page. */
  openBrowser(page: { url: string }): Promise<boolean>;
  readSecret(secret: { key: string }): Promise<string | undefined>;
  /** With no value, forgets the secret. */
  storeSecret(secret: { key: string; value?: string }): Promise<void>;
  /** Only the editor has models of its own. */
  askEditorModel?(this: void, request: EditorRequest): Promise<EditorAnswer | undefined>;
}
