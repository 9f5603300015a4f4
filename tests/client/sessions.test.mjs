// A handoff's way from one conversation to the next, through each way that one starts and ends.
import assert from 'node:assert/strict';

import { contains, lacks, occurrences } from './checks.mjs';
import { scenario } from './home.mjs';

const LOGIN = '# Fix login\nThe cookie expires early.\n';
const EXPORT = '# CSV export\nStream the rows.\n';

const LIST = "ls ~/.claude/handoffs/*.md 2>/dev/null | grep -v '_done.md$'";
const PRUNE = "find ~/.claude/handoffs -name '*_done.md' -mtime +7 -delete";

scenario('the unchanged template works, and keeps to its own project', async (home) => {
    await home.mount();
    await home.handOff('shop', EXPORT);
    const writer = await home.start('app');
    await writer.prompt();
    await writer.bash('mkdir -p ~/.claude/handoffs');
    await writer.write(`${home.handoffs}/login.md`, LOGIN);
    await writer.quit();

    const reader = await home.start('app');
    await reader.prompt();
    const path = await reader.bash(LIST);
    assert.equal(path, `${home.handoffs}/login.md`);
    contains(await reader.read(path), 'The cookie expires early.');
    await reader.bash('mv ~/.claude/handoffs/login.md ~/.claude/handoffs/login_done.md');
    await reader.bash(PRUNE);
    assert.equal(await reader.bash(`${LIST} || echo none`), 'none');
    await reader.quit();
    assert.deepEqual(home.consumed, [LOGIN]);
    assert.deepEqual(home.pending, [EXPORT]);
});

scenario('the import gives a handoff to the first session of its project, once', async (home) => {
    home.importLatest();
    await home.mount();
    await home.handOff('app', LOGIN);
    await home.handOff('shop', EXPORT);

    const first = await home.start('app');
    assert.equal(occurrences(await first.prompt(), 'The cookie expires early.'), 1);
    lacks(first.sent, 'Stream the rows.');
    assert.deepEqual(home.consumed, [LOGIN]);

    const second = await home.start('app');
    lacks(await second.prompt(), 'The cookie expires early.');
    contains(second.sent, 'fix-login_done.md');
    assert.deepEqual(home.pending, [EXPORT]);
});

scenario('a handoff written before /clear comes with the next prompt', async (home) => {
    home.importLatest();
    await home.mount();
    const claude = await home.start('app');
    await claude.prompt();
    await claude.write(home.latest, LOGIN);
    await claude.command('/clear');
    assert.equal(occurrences(await claude.prompt(), 'The cookie expires early.'), 1);
    assert.deepEqual(home.consumed, [LOGIN]);

    await claude.write(home.latest, EXPORT);
    await claude.command('/clear');
    assert.equal(occurrences(await claude.prompt(), 'Stream the rows.'), 1);
    assert.deepEqual(home.pending, []);
});

scenario('with no import, a Read after /clear takes what was written before it', async (home) => {
    await home.mount();
    const claude = await home.start('app');
    await claude.prompt();
    await claude.write(home.latest, LOGIN);
    await claude.command('/clear');
    lacks(await claude.prompt(), 'The cookie expires early.');
    contains(await claude.read(home.latest), 'The cookie expires early.');
    assert.deepEqual(home.consumed, [LOGIN]);
});

scenario('/compact keeps what was delivered, and takes nothing newer', async (home) => {
    home.importLatest();
    await home.mount();
    await home.handOff('app', `${LOGIN}It is set in auth.c.\n`);
    const claude = await home.start('app');
    await claude.prompt();
    await claude.bash(`printf '# Refunds\\nRound half up.\\n' >${home.latest}`);
    await home.handOff('app', EXPORT);
    await claude.command('/compact');
    await claude.prompt();
    for (const line of ['The cookie expires early.', 'Round half up.', '- CSV export ('])
        contains(claude.sent, line);
    assert.deepEqual(home.pending, [EXPORT, '# Refunds\nRound half up.\n']);
});

scenario('--resume keeps what was delivered, and does not take its own handoff', async (home) => {
    home.importLatest();
    await home.mount();
    await home.handOff('app', LOGIN);
    const before = await home.start('app');
    await before.prompt();
    await before.write(home.latest, EXPORT);
    await before.quit();

    const after = await home.start('app', '--resume', before.sessionId);
    contains(await after.prompt(), 'The cookie expires early.');
    const shown = await after.bash(`cat ${home.latest}`);
    lacks(shown, 'Fix login');
    contains(shown, 'Stream the rows.');
    assert.deepEqual(home.pending, [EXPORT]);
    await after.write(home.latest, '# CSV export\nThe rows stream now.\n');
    await after.quit();
    assert.deepEqual(home.pending, ['# CSV export\nThe rows stream now.\n']);
});

scenario("a subagent's handoff reaches its parent, and stays pending", async (home) => {
    await home.mount();
    const parent = await home.start('app');
    await parent.prompt();
    await parent.delegate(() => parent.write(home.latest, LOGIN));
    lacks(parent.sent, 'The cookie expires early.');
    contains(await parent.read(home.latest), 'The cookie expires early.');

    // The client's own process reads back only what it wrote last. Its children get everything.
    await parent.delegate(() => parent.write(home.latest, EXPORT));
    const shown = await parent.bash(`cat ${home.latest}`);
    contains(shown, 'The cookie expires early.');
    contains(shown, 'Stream the rows.');
    await parent.quit();
    assert.deepEqual(home.pending, [EXPORT, LOGIN]);
});

scenario('runs that do nothing leave the handoff visible to the next', async (home) => {
    home.importLatest();
    await home.mount();
    await home.handOff('app', LOGIN);
    await (await home.start('app')).quit();

    const idle = await home.start('app');
    contains(await idle.prompt(), 'The cookie expires early.');
    await idle.quit();

    const worker = await home.start('app');
    contains(await worker.prompt(), 'The cookie expires early.');
    await worker.write(home.latest, EXPORT);
    await worker.quit();

    const next = await home.start('app');
    contains(await next.prompt(), 'Stream the rows.');
    lacks(next.sent, 'The cookie expires early.');
});
