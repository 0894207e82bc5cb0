// What reads and writes cases and reports. It is a bundle of its own, as it needs the schemas of both.
export { addCase } from '../../server/src/workspace/add-case.ts';
export { loadCases } from '../../server/src/workspace/cases.ts';
export { casesOf } from './patch/cases.ts';
export { History } from './runs/history.ts';
export { modelsNamedIn, offerOf } from './runs/offer.ts';
