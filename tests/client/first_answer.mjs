// For tests/bench: prints the microseconds from starting Claude Code, in this folder and home, to
// the end of its first answer. Fails unless the model was sent each argument.
import console from 'node:console';
import { performance } from 'node:perf_hooks';

import { contains } from './checks.mjs';
import { Claude } from './claude.mjs';

const start = performance.now();
const claude = await Claude.start(process.cwd(), process.env, []);
const sent = await claude.prompt();

await claude.finish();
console.log(Math.round((performance.now() - start) * 1000));
await claude.quit();
for (const text of process.argv.slice(2))
    contains(sent, text);
