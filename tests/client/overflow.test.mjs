// More is pending than fits in latest.md. The client opens the file more often than it shows it to
// the model, so each open could take another handoff that nobody sees.
import assert from 'node:assert/strict';

import { contains, lacks } from './checks.mjs';
import { scenario } from './home.mjs';

const TASKS = ['first', 'second', 'third'];

const ending = (task) => `The ${task} task ends here.`;

// Two of these do not fit together.
const handoff = (task) =>
    `# The ${task} task\n${'One more thing that was tried.\n'.repeat(500)}${ending(task)}\n`;

async function leaveHandoffs(home) {
    await home.mount();
    for (const task of TASKS)
        await home.handOff('app', handoff(task), `${home.handoffs}/${task}.md`);
}

function checkOnlyNewestWasTaken(home, claude) {
    contains(claude.sent, ending('third'));
    lacks(claude.sent, ending('first'));
    contains(claude.sent, 'first.md');
    assert.equal(home.consumed.length, 1);
    contains(home.consumed[0], ending('third'));
}

scenario('the import takes only the handoff that it shows, also after /compact', async (home) => {
    home.importLatest();
    await leaveHandoffs(home);
    const claude = await home.start('app');
    await claude.prompt();
    checkOnlyNewestWasTaken(home, claude);
    await claude.command('/compact');
    await claude.prompt();
    checkOnlyNewestWasTaken(home, claude);
});

scenario('a Read of latest.md takes only the handoff that it shows', async (home) => {
    await leaveHandoffs(home);
    const claude = await home.start('app');
    await claude.prompt();
    await claude.read(home.latest);
    checkOnlyNewestWasTaken(home, claude);
});

scenario('a cat of latest.md takes only the handoff that it shows', async (home) => {
    await leaveHandoffs(home);
    const claude = await home.start('app');
    await claude.prompt();
    await claude.bash(`cat ${home.latest}`);
    checkOnlyNewestWasTaken(home, claude);
});

scenario('a cat of so many handoffs that only a preview is shown takes none', async (home) => {
    await leaveHandoffs(home);
    const claude = await home.start('app');
    await claude.prompt();
    await claude.bash(`cat ${home.handoffs}/*.md`);
    await claude.bash(`cat ${TASKS.map((task) => `${home.handoffs}/${task}.md`).join(' ')}`);
    lacks(claude.sent, ending('third'));
    assert.equal(home.consumed.length, 0);
});
