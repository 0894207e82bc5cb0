import { createContext } from 'preact';
import type { Json } from '../../../../../server/src/formats/json.ts';

export interface FormSettings {
  /** The whole schema, which references point into. */
  root: Json;
  /** An elicitation: fields go by their titles, and required ones must be filled in. An author may send anything. */
  isForPerson?: boolean;
  complete?(argument: string, value: string): Promise<string[] | undefined>;
}

export const Settings = createContext<FormSettings>({ root: {} });
