let isEditor = false;

/** For the editor's processes, before they load a job. */
export function adviseForEditor(): void {
  isEditor = true;
}

/** A next step that the reader can take from where they are: the editor has no flags. */
export function advice(ways: { terminal: string; editor: string }): string {
  return isEditor ? ways.editor : ways.terminal;
}
