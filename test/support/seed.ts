import fc from 'fast-check';

// One seed, so that a property test fails on every machine or on none. SEED=n explores others.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 20270102) });
