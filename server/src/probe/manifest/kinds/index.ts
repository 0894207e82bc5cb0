import type { ProbeKind } from '../../../formats/names.ts';
import type { Probe } from '../case-run.ts';
import {
  contention,
  degradationOverN,
  instructionFidelity,
  latencyBudget,
  schemaGuessability,
} from './calls.ts';
import { cancellation } from './cancellation.ts';
import { completion } from './completion.ts';
import { discoveryCost, tokenCost } from './cost.ts';
import { errorGuidance, errorHonesty, stateRecovery } from './errors.ts';
import { pagination, surfaceListing } from './listing.ts';
import { protocolNegotiation } from './negotiation.ts';
import { outputSchema } from './output-schema.ts';
import { payloadBounds } from './payload.ts';
import { elicitation, sampling } from './server-requests.ts';
import { resourceSubscription } from './subscription.ts';
import { workflow } from './workflow.ts';

export const PROBES: { [Kind in ProbeKind]: Probe<Kind> } = {
  'discovery-cost': discoveryCost,
  'token-cost': tokenCost,
  'schema-guessability': schemaGuessability,
  'degradation-over-n': degradationOverN,
  'instruction-fidelity': instructionFidelity,
  'error-honesty': errorHonesty,
  'error-guidance': errorGuidance,
  'state-recovery': stateRecovery,
  contention,
  'latency-budget': latencyBudget,
  pagination,
  'surface-listing': surfaceListing,
  'payload-bounds': payloadBounds,
  'output-schema': outputSchema,
  cancellation,
  'protocol-negotiation': protocolNegotiation,
  sampling,
  elicitation,
  'resource-subscription': resourceSubscription,
  completion,
  workflow,
};
