// Several clients at once. Each waits for its model, so their steps can be released together.
import assert from 'node:assert/strict';

import { occurrences } from './checks.mjs';
import { scenario } from './home.mjs';

const handoff = (number) => `# Task ${number}\nOnly task ${number} says this.\n`;
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

async function startTogether(home, count) {
    await home.project('app');
    const clients = await Promise.all(upTo(count).map(() => home.start('app')));

    await Promise.all(clients.map((claude) => claude.prompt()));
    return clients;
}

scenario('four clients that Read and then Write latest.md leave four handoffs', async (home) => {
    await home.mount();
    const [early, ...others] = await startTogether(home, 4);
    const readAndWrite = async (claude, number) => {
        await claude.read(home.latest);
        await claude.write(home.latest, handoff(number));
    };

    // One goes ahead, so that the others are sure to read a handoff that they must not take.
    await readAndWrite(early, 1);
    await Promise.all(others.map((claude, index) => readAndWrite(claude, index + 2)));
    await Promise.all([early, ...others].map((claude) => claude.quit()));
    assert.deepEqual(home.pending, upTo(4).map(handoff));
    assert.deepEqual(home.consumed, []);
});

scenario('eight clients that race to Read latest.md are given each handoff once', async (home) => {
    await home.mount();
    for (const number of upTo(5))
        await home.handOff('app', handoff(number));
    const clients = await startTogether(home, 8);

    const shown = await Promise.all(clients.map((claude) => claude.read(home.latest)));
    for (const number of upTo(5))
        assert.equal(occurrences(shown.join(), `Only task ${number} says this.`), 1, shown.join());
    assert.deepEqual(home.consumed, upTo(5).map(handoff));
});
