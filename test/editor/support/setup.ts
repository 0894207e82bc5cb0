import { findPrograms } from './programs.ts';
import { packageExtension, remove, scratchFolder } from './vsix.ts';

export default function setup(project) {
  const programs = findPrograms();
  if (programs.missing && process.env.CI)
    throw new Error(`CI must run the editor tests. ${programs.missing}`);
  if (programs.missing) console.warn(`The editor tests are skipped. ${programs.missing}`);
  const folder = scratchFolder();
  project.provide('programs', programs);
  project.provide('vsix', packageExtension(folder));
  return () => remove(folder);
}
