import type { FromPatch, ToPatch, Work } from '../../../../server/src/formats/inspector/patch.ts';
import { channel } from '../../editor.ts';

export const desk: { work?: Work } = {};

export const sendToPatch = channel<ToPatch, FromPatch>('patch', ({ work }) => (desk.work = work));
