import type { Finding } from '../formats/finding.ts';

/** Names a finding in words that survive moved lines, a new order of tools and a changed figure. */
export function identityOf({ rule, tool, pointer = '', cause = '', message }: Finding): string {
  const within = pointer.replace(/^(\/[a-zA-Z]+)?\/\d+(?=\/|$)/, '$1');
  return JSON.stringify([rule, tool ?? message.replace(/\d[\d,.]*/g, ''), within, cause]);
}

/** Each once, though a check and a probe of one server both report it. The one with patches is kept. */
export function mergedFindings(reports: readonly { findings: readonly Finding[] }[]): Finding[] {
  const merged = new Map<string, Finding>();
  for (const { findings } of reports) {
    const seen = new Map<string, number>();
    for (const finding of findings) {
      const key = `${identityOf(finding)} ${finding.location?.file}`;
      const nth = (seen.get(key) ?? 0) + 1;
      seen.set(key, nth);
      if (!merged.get(`${key} ${nth}`)?.patches) merged.set(`${key} ${nth}`, finding);
    }
  }
  return [...merged.values()];
}
