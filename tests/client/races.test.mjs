// Several clients at once. Each waits for its model, so their steps can be released together.
import assert from 'node:assert/strict';
import fs from 'node:fs';

import { scenario } from './home.mjs';

const RACES = 10;

const handoff = (number) => `# Invoice ${number}\nOnly task ${number} says this.\n`;
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

async function startTogether(home, count) {
    await home.project('app');
    const clients = await Promise.all(upTo(count).map(() => home.start('app')));

    await Promise.all(clients.map((claude) => claude.prompt()));
    return clients;
}

// The client opens a file and then reads /proc/self/fd/N. If another's Write is renamed over it in
// between, the kernel says "(deleted)", as it does on any filesystem, and the client refuses the
// step. A model then tries again.
async function despiteRenames(step, tries = 5) {
    try {
        await step();
    } catch (error) {
        if (tries === 1 || !error.message.includes('symlink resolution changed'))
            throw error;
        await despiteRenames(step, tries - 1);
    }
}

scenario('four clients that Read and then Write latest.md leave four handoffs', async (home) => {
    await home.mount();
    const [early, ...others] = await startTogether(home, 4);
    const readAndWrite = async (claude, number) => {
        await despiteRenames(() => claude.read(home.latest));
        await despiteRenames(() => claude.write(home.latest, handoff(number)));
    };

    // One goes ahead, so that the others are sure to read a handoff that they must not take.
    await readAndWrite(early, 1);
    await Promise.all(others.map((claude, index) => readAndWrite(claude, index + 2)));
    await Promise.all([early, ...others].map((claude) => claude.quit()));
    assert.deepEqual(home.pending, upTo(4).map(handoff));
    assert.deepEqual(home.consumed, []);
});

scenario('eight clients that race to Read latest.md are given each handoff once', async (home) => {
    // Every folder has a latest.md, so each is a race of its own.
    const folders = upTo(RACES).map((number) => `${home.handoffs}/race-${number}`);

    await home.mount();
    for (const folder of folders) {
        fs.mkdirSync(folder);
        for (const number of upTo(2))
            await home.handOff('app', handoff(number), `${folder}/task-${number}.md`);
    }
    const clients = await startTogether(home, 8);

    for (const folder of folders) {
        const shown = await Promise.all(clients.map((each) => each.read(`${folder}/latest.md`)));

        assert.deepEqual(shown.join().match(/Only task \d/g)?.sort(),
            ['Only task 1', 'Only task 2']);
        assert.deepEqual(fs.readdirSync(folder).sort(), ['task-1_done.md', 'task-2_done.md']);
    }
});
