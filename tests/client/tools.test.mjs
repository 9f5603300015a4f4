// The client's tools on each kind of file. Every step also checks for errors and change notices.
import assert from 'node:assert/strict';

import { contains, lacks } from './checks.mjs';
import { CHANGE_NOTICE, WITH_SEARCH } from './claude.mjs';
import { scenario } from './home.mjs';

const LOGIN = '# Fix login\nThe cookie expires early.\n';
const EXPORT = '# CSV export\nStream the rows.\n';

// Without this, a client that reworded its notice would pass every other test.
scenario('a needed change notice is still given, and these tests see it', async (home) => {
    const plan = `${home.handoffs}/plan.txt`;

    await home.mount();
    const claude = await home.start('app');
    await claude.prompt();
    await claude.write(plan, 'One.\n');
    await home.session('other', 'app', 'echo Two. >>"$1"', plan);
    await assert.rejects(claude.bash('true'), new RegExp(CHANGE_NOTICE));
    contains(claude.sent, 'Two.');
});

scenario('every tool works on a handoff that the agent writes by name', async (home) => {
    const path = `${home.handoffs}/HANDOFF.md`;

    await home.mount();
    const claude = await home.start('app', WITH_SEARCH);
    await claude.prompt();
    await claude.write(path, '# Draft\n');
    await claude.write(path, LOGIN);
    await claude.edit(path, 'early', 'late');
    contains(await claude.glob(home.handoffs, '*.md'), 'HANDOFF.md');
    contains(await claude.grep(home.handoffs, 'cookie'), 'The cookie expires late.');
    contains(await claude.bash(`cat ${path}`), 'The cookie expires late.');
    await claude.edit(path, 'late', 'early');
    await claude.write(`${home.handoffs}/app/export.md`, EXPORT);
    contains(await claude.read(`${home.handoffs}/app/latest.md`), 'Stream the rows.');
    await claude.quit();
    assert.deepEqual(home.pending, [LOGIN]);
    assert.deepEqual(home.consumed, []);
});

scenario('Glob and Grep leave a handoff pending, and Read takes it', async (home) => {
    const path = `${home.handoffs}/login.md`;

    await home.mount();
    await home.handOff('app', LOGIN, path);
    await home.handOff('shop', EXPORT, `${home.handoffs}/export.md`);
    const claude = await home.start('app', WITH_SEARCH);
    await claude.prompt();
    const listed = await claude.glob(home.handoffs, '*.md');
    contains(listed, 'login.md');
    lacks(listed, 'export.md');
    contains(await claude.grep(home.handoffs, 'cookie'), 'The cookie expires early.');
    contains(await claude.grep(home.latest, 'cookie'), 'The cookie expires early.');
    assert.deepEqual(home.pending, [EXPORT, LOGIN]);

    contains(await claude.read(path), 'The cookie expires early.');
    assert.deepEqual(home.consumed, [LOGIN]);
    await claude.read(path);
    assert.deepEqual(home.pending, [EXPORT]);
});

scenario('in Bash, find, grep and head leave a handoff pending, and cat takes it', async (home) => {
    const path = `${home.handoffs}/login.md`;

    await home.mount();
    await home.handOff('app', LOGIN, path);
    await home.handOff('shop', EXPORT, `${home.handoffs}/export.md`);
    const claude = await home.start('app');
    await claude.prompt();
    assert.equal(await claude.bash(`find ${home.handoffs} -name '*.md'`), path);
    contains(await claude.bash(`grep -r cookie ${home.handoffs}`), 'The cookie expires early.');
    await claude.bash(`grep Fix ${path}`);
    await claude.bash(`head -n 1 ${path}`);
    assert.deepEqual(home.pending, [EXPORT, LOGIN]);

    contains(await claude.bash(`cat ${path}`), 'The cookie expires early.');
    await claude.bash(`mv ${path} ${home.handoffs}/login_done.md`);
    await claude.quit();
    assert.deepEqual(home.consumed, [LOGIN]);
});

scenario('a handoff that was read by name can be edited and written again', async (home) => {
    const path = `${home.handoffs}/HANDOFF.md`;

    await home.mount();
    await home.handOff('app', LOGIN, path);
    const claude = await home.start('app');
    await claude.prompt();
    await claude.read(path);
    await claude.edit(path, 'early', 'on time');
    assert.deepEqual(home.pending, ['# Fix login\nThe cookie expires on time.\n']);
    await claude.write(path, EXPORT);
    await claude.quit();
    assert.deepEqual(home.pending, [EXPORT]);
    assert.deepEqual(home.consumed, [LOGIN]);
});

scenario('Read, Write and Edit work on latest.md while others hand off', async (home) => {
    await home.mount();
    await home.handOff('app', LOGIN);
    const claude = await home.start('app');
    await claude.prompt();
    contains(await claude.read(home.latest), 'The cookie expires early.');
    await home.handOff('app', EXPORT);
    await claude.bash('true');
    contains(await claude.read(home.latest), 'Stream the rows.');
    await claude.write(home.latest, '# Refunds\nRound half up.\n');
    await home.handOff('app', '# Webhooks\nRetry twice.\n');
    await claude.edit(home.latest, 'half up', 'half even');
    await claude.finish();
    await claude.prompt();
    await claude.write(home.latest, '# Refunds\nRound half even, except for yen.\n');
    await claude.quit();
    assert.deepEqual(home.pending,
        [EXPORT, '# Refunds\nRound half even, except for yen.\n', '# Webhooks\nRetry twice.\n']);
    assert.deepEqual(home.consumed, [LOGIN]);
});

scenario('an Edit of the aggregate hands off only what it adds', async (home) => {
    await home.mount();
    await home.handOff('app', LOGIN);
    const claude = await home.start('app');
    await claude.prompt();
    await claude.read(home.latest);
    await claude.edit(home.latest, 'early.\n', 'early.\n\n# Refunds\nRound half up.\n');
    await claude.quit();
    assert.equal(home.pending.length, 1);
    contains(home.pending[0], 'Round half up.');
    lacks(home.pending[0], '=== ');
    assert.deepEqual(home.consumed, [LOGIN]);
});

scenario('Bash reads, writes and extends latest.md while others hand off', async (home) => {
    await home.mount();
    await home.handOff('app', LOGIN);
    const claude = await home.start('app');
    await claude.prompt();
    contains(await claude.bash(`cat ${home.latest}`), 'The cookie expires early.');
    await home.handOff('app', EXPORT);
    await claude.bash(`cat >${home.latest} <<'END'\n# Refunds\nEND`);
    await claude.bash(`cd /tmp && echo 'Round half up.' >>${home.latest}`);
    const shown = await claude.bash(`cat ${home.latest}`);
    contains(shown, 'Round half up.');
    contains(shown, 'Stream the rows.');
    await claude.finish();
    await claude.prompt();
    await claude.quit();
    assert.deepEqual(home.pending, [EXPORT, '# Refunds\nRound half up.\n']);
    assert.deepEqual(home.consumed, [LOGIN]);
});

scenario('an Edit of latest.md keeps what Bash appended after the Write', async (home) => {
    await home.mount();
    const claude = await home.start('app');
    await claude.prompt();
    await claude.write(home.latest, '# Refunds\nRound half up.\n');
    await claude.bash(`echo 'Yen has no cents.' >>${home.latest}`);
    await claude.edit(home.latest, 'half up', 'half even');
    await claude.quit();
    assert.deepEqual(home.pending, ['# Refunds\nRound half even.\nYen has no cents.\n']);
});

scenario('a Write of latest.md with no Read takes no handoff unseen', async (home) => {
    await home.mount();
    await home.handOff('app', LOGIN);
    const claude = await home.start('app');
    await claude.prompt();
    await claude.write(home.latest, EXPORT);
    lacks(claude.sent, 'The cookie expires early.');
    await claude.quit();
    assert.deepEqual(home.pending, [EXPORT, LOGIN]);
});

scenario('head of latest.md takes nothing, though the client then opens it too', async (home) => {
    await home.mount();
    await home.handOff('app', LOGIN);
    const claude = await home.start('app');
    await claude.prompt();
    for (const program of ['head -n 1', 'tail -n 1', 'grep Handoffs', 'wc -l'])
        await claude.bash(`${program} ${home.latest}`);
    assert.deepEqual(home.pending, [LOGIN]);
    contains(await claude.read(home.latest), 'The cookie expires early.');
    assert.deepEqual(home.consumed, [LOGIN]);
});

scenario('head of latest.md takes nothing under BATONFS_SESSION either', async (home) => {
    await home.mount();
    await home.handOff('app', LOGIN);
    home.nameSession('x');
    const claude = await home.start('app');
    await claude.prompt();
    await claude.bash(`head -n 1 ${home.latest}`);
    assert.deepEqual(home.pending, [LOGIN]);
    contains(await claude.read(home.latest), 'The cookie expires early.');
    assert.deepEqual(home.consumed, [LOGIN]);
});
