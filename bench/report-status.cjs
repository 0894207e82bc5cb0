// Loaded into each timed process, which then tells its peak memory on descriptor 3.
const { readFileSync, writeSync } = require('node:fs');

if (process.platform === 'linux') process.on('exit', () => writeSync(3, readFileSync('/proc/self/status')));
// A process that this one forks must not load it.
process.execArgv.splice(0, 2);
