import { installExtension } from './code-server.ts';
import { providePrograms } from './programs.ts';
import { packageExtension, remove, scratchFolder } from './vsix.ts';

/** Packages the .vsix and installs it once for all of a project's files. */
export default function setup(project) {
  const programs = providePrograms(project);
  const folder = scratchFolder();
  const vsix = packageExtension(folder);
  project.provide('vsix', vsix);
  if (!programs.missing) project.provide('extension', installExtension(programs, vsix, folder));
  return () => remove(folder);
}
