import { providePrograms } from './programs.ts';
import { loadThemes } from './themes.ts';

export default async function setup(project) {
  const programs = providePrograms(project);
  // Here, or each file of a first run would start an editor to capture them.
  if (!programs.missing) await loadThemes(programs);
}
