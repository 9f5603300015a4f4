// The other clients where one process has several sessions: in a terminal, and as a server.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

import { contains, eventually, lacks } from './checks.mjs';
import { scenario } from './home.mjs';

const LOGIN = '# Fix login\nThe cookie expires early.\n';
const EXPORT = '# CSV export\nThe header is done.\n';
const EXPORT_AGAIN = '# CSV export\nThe rows are done too.\n';

const inTerminal = { terminal: true };

function handOff(agent, text) {
    return agent.bash(`cat >~/.claude/handoffs/latest.md <<'END'\n${text}END`);
}

async function handoffsOf(home, project) {
    const { handoffs } = JSON.parse(await home.session('user', project, 'batonfs list --json'));

    return handoffs.map((handoff) => handoff.title).sort();
}

for (const name of ['codex', 'gemini', 'opencode', 'copilot']) {
    scenario(`a new conversation in the terminal of ${name} is a new session`, async (home) => {
        await home.connect();
        const agent = await home.run(name, 'app', inTerminal);

        await agent.prompt();
        await handOff(agent, EXPORT);
        await home.handOff('app', LOGIN);
        await agent.clear();
        contains(await agent.prompt(), 'The header is done.');
        lacks(agent.sent, 'The cookie expires early.');

        await handOff(agent, EXPORT_AGAIN);
        assert.deepEqual(home.consumed, [EXPORT]);
        contains(await agent.bash('cat ~/.claude/handoffs/latest.md'), 'The cookie expires early.');
        assert.deepEqual(home.pending, [EXPORT_AGAIN]);

        await agent.quit();
        await eventually(() => home.pending.includes(LOGIN));
    });
}

scenario('a write that the user of gemini rejects takes nothing', async (home) => {
    await home.mount();
    await home.handOff('app', LOGIN);
    const agent = await home.run('gemini', 'app',
        { ...inTerminal, strict: true, args: ['--include-directories', home.handoffs] });

    await agent.prompt();
    agent.request.call(...agent.client.tools.write(home.latest, EXPORT));
    await agent.shows(/Apply this change/);
    agent.press('Escape');
    await agent.shows(/cancelled/i);
    assert.deepEqual(home.pending, [LOGIN]);
});

scenario('the terminals of one codex daemon have their own projects, starts and ends',
    async (home) => {
        await home.connect();
        const first = await home.run('codex', 'app', inTerminal);

        await first.prompt();
        await home.handOff('app', LOGIN);
        const second = await home.run('codex', 'app', inTerminal);
        const third = await home.run('codex', 'lib', inTerminal);

        contains(await first.read(home.latest), 'arrived after this session began');
        contains(await second.prompt(), 'The cookie expires early.');
        lacks(await third.prompt(), 'Fix login');
        await home.session('user', 'app', 'pgrep -f "[-]-managed-daemon"');

        await third.write(home.latest, EXPORT_AGAIN);
        await first.write(home.latest, EXPORT);
        assert.deepEqual(await handoffsOf(home, 'lib'), ['CSV export']);
        assert.deepEqual(await handoffsOf(home, 'app'), ['CSV export', 'Fix login']);

        await first.quit();
        await sleep(1000);
        assert.deepEqual(home.consumed, [LOGIN]);
        await second.quit();
        await eventually(() => home.pending.includes(LOGIN));
    });

scenario('the sessions of opencode serve have their own projects', async (home) => {
    await home.connect();
    await home.handOff('lib', LOGIN);
    const url = await (await home.run('opencode', 'elsewhere', { strict: true })).serve();
    const attach = async (project) => home.run('opencode', project,
        { args: ['--attach', url, '--dir', await home.project(project)] });
    const [app, lib] = [await attach('app'), await attach('lib')];

    lacks(await app.prompt(), 'Fix login');
    contains(await lib.prompt(), 'The cookie expires early.');

    await app.write(home.latest, EXPORT);
    assert.deepEqual(home.consumed, [LOGIN]);
    await handOff(app, EXPORT_AGAIN);
    assert.deepEqual(home.pending, [EXPORT_AGAIN]);
    lacks(await lib.read(home.latest), 'The rows are done too.');
    assert.deepEqual(await handoffsOf(home, 'app'), ['CSV export']);
    assert.deepEqual(await handoffsOf(home, 'elsewhere'), []);
});

for (const name of ['codex', 'gemini', 'opencode', 'copilot']) {
    scenario(`a subagent of ${name} is in its parent's session`, async (home) => {
        await home.connect();
        const agent = await home.run(name, 'app');

        await agent.prompt();
        await agent.write(`${home.handoffs}/export.md`, EXPORT);
        await agent.delegate(async (subagent) => {
            contains(await subagent.bash('cat ~/.claude/handoffs/latest.md'), '| yours, waiting');
        });
        assert.deepEqual(home.pending, [EXPORT]);

        await handOff(agent, EXPORT_AGAIN);
        assert.deepEqual(home.pending, [EXPORT_AGAIN]);
    });
}

for (const name of ['codex', 'opencode']) {
    scenario(`after a compaction ${name} has its handoff and its checkpoint`, async (home) => {
        await home.connect();
        await home.handOff('app', LOGIN);
        const agent = await home.run(name, 'app', inTerminal);

        await agent.prompt();
        await agent.write(`${home.path}/app/login.c`, 'fixed\n');
        await agent.compact();
        contains(await agent.prompt(), '| taken by this session');
        contains(agent.sent, 'Uncommitted: login.c (new)');
    });
}
