import { advice } from '../formats/advice.ts';
import { DEFAULT_CAP_USD, TOKEN_CAP } from '../formats/limits.ts';
import type { Usage } from '../formats/trial.ts';
import { count, dollars } from '../formats/words.ts';
import type { Spending } from './model.ts';
import { costOf, worstCostOf, type Tariff } from './prices.ts';

/** How one model's requests count against the run's caps. */
export interface Billing {
  tariff?: Tariff;
  /** Whether its tokens count against the token cap. */
  metered: boolean;
}

export interface Amount {
  usd: number;
  tokens: number;
}

export const NOTHING: Amount = { usd: 0, tokens: 0 };

export function sum(amounts: Iterable<Amount>): Amount {
  return [...amounts].reduce((a, b) => ({ usd: a.usd + b.usd, tokens: a.tokens + b.tokens }), NOTHING);
}

export function amountOf(usage: Usage, { tariff, metered }: Billing): Amount {
  return { usd: tariff ? costOf(usage, tariff) : 0, tokens: metered ? usage.input + usage.output : 0 };
}

export function worstAmountOf(most: Pick<Usage, 'input' | 'output'>, { tariff, metered }: Billing): Amount {
  return { usd: tariff ? worstCostOf(most, tariff) : 0, tokens: metered ? most.input + most.output : 0 };
}

export interface Reservation {
  /** Ends it, once: with what the request used, with `lost` if nobody knows, or with nothing if it was free. */
  settle(outcome?: Usage | 'lost'): void;
}

/** The caps of one run. A request is sent only while its worst case is held here. */
export class Budget {
  readonly capUsd: number;
  private readonly held = new Set<Amount>();
  /** What is gone, or may be. */
  private charged = NOTHING;
  private reported = NOTHING;
  private waiting: (() => void)[] = [];

  constructor(capUsd: number = DEFAULT_CAP_USD) {
    this.capUsd = capUsd;
  }

  /**
   * Waits while only other reservations are in the way, and these all end when the job is cancelled.
   * Yields the reason if the request can never fit.
   */
  async reserve(most: Pick<Usage, 'input' | 'output'>, billing: Billing): Promise<Reservation | string> {
    const worst = worstAmountOf(most, billing);
    while (this.overrun(worst, sum([this.charged, ...this.held]))) {
      const reason = this.overrun(worst, this.charged);
      if (reason) return reason;
      await new Promise<void>((wake) => this.waiting.push(wake));
    }
    this.held.add(worst);
    return {
      settle: (outcome) => {
        this.held.delete(worst);
        if (outcome === 'lost') this.charge(worst);
        else if (outcome) this.bill(outcome, billing, worst);
        for (const wake of this.waiting.splice(0)) wake();
      },
    };
  }

  spent(): Spending {
    return { cost_usd: this.reported.usd, tokens: this.reported.tokens, cap_usd: this.capUsd };
  }

  private bill(usage: Usage, billing: Billing, worst: Amount): void {
    const amount = amountOf(usage, billing);
    // Our own count may be short of the provider's bill.
    this.charge(usage.estimated ? { ...amount, usd: worst.usd } : amount);
    this.reported = sum([this.reported, { usd: amount.usd, tokens: usage.input + usage.output }]);
  }

  private charge(amount: Amount): void {
    this.charged = sum([this.charged, amount]);
  }

  private overrun(worst: Amount, gone: Amount): string | undefined {
    if (worst.usd > 0 && gone.usd + worst.usd > this.capUsd) {
      const left = dollars(Math.max(0, this.capUsd - gone.usd));
      return `The next request could cost ${dollars(worst.usd)}, and ${left} is left of the ${dollars(this.capUsd)} cap. ${advice({ terminal: 'Raise it with --max-cost.', editor: 'Raise it and run again.' })}`;
    }
    if (worst.tokens > 0 && gone.tokens + worst.tokens > TOKEN_CAP) {
      return `The next request could cross the cap of ${count(TOKEN_CAP, 'token')}. Run fewer trials, or give the model a price in mcp-assay.json.`;
    }
    return undefined;
  }
}
