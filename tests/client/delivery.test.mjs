// The right handoff reaches the right session, after `batonfs setup --all`.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';

import { contains, eventually, lacks, occurrences } from './checks.mjs';
import { ENVIRONMENT, PROGRAM } from './claude.mjs';
import { put, scenario } from './home.mjs';
import { serveModel } from './model.mjs';

// Only a session that is shown the handoff whole sees `wholeOf(title)`.
const wholeOf = (title) => `All that is known of ${title}.`;
const handoff = (title, file) =>
    `# ${title}\n${wholeOf(title)}\n## Next steps\n- Go on in ${file}\n`;
const commit = (file) => `echo x >>${file} && git add ${file} && git commit -qm Work`;
const REFUND = handoff('Refund rounding', 'refund.ts');

async function setUp(home) {
    put(`${home.path}/.gitconfig`, '[user]\nname = Tester\nemail = tester@example.org\n');
    await home.mount();
    await home.session('user', 'app', 'batonfs setup --all --login none');
}

// "TITLE: STATE" for each open handoff, sorted.
async function open(home) {
    const { handoffs } = JSON.parse(await home.session('user', 'app', 'batonfs list --json'));

    return handoffs.map(({ title, state }) => `${title}: ${state}`).sort();
}

// `claude -p PROMPT`, whose model runs one command. Resolves to what the model was first sent.
async function runOnce(home, prompt, command) {
    let sent;
    const server = await serveModel((request) => {
        if (sent || !request.offersTools)
            return request.say('Done.');
        sent = request.text;
        return request.call('Bash', { command });
    });
    const claude = spawn(PROGRAM, ['-p', prompt, '--permission-mode', 'bypassPermissions'], {
        cwd: await home.project('app'),
        stdio: ['ignore', 'ignore', 'inherit'],
        env: {
            ...process.env,
            ...ENVIRONMENT,
            HOME: home.path,
            ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`,
        },
    });
    const [status] = await once(claude, 'close');

    server.close();
    assert.equal(status, 0);
    return sent;
}

scenario('of four tasks, a session takes the one that it is asked for', async (home) => {
    const titles = ['CSV export', 'Login timeout', 'Refund rounding', 'Webhook retry'];

    await setUp(home);
    for (const [i, title] of titles.entries())
        await home.session(`t${i}`, 'app', 'printf %s "$1" >"$2"', handoff(title, `f${i}.ts`),
            `${home.handoffs}/t${i}.md`);

    const claude = await home.start('app');
    await claude.prompt('Continue with the login timeout');
    for (const [i, title] of titles.entries()) {
        assert.equal(occurrences(claude.sent, `Next: Go on in f${i}.ts`), 1);
        assert.equal(occurrences(claude.sent, wholeOf(title)), i === 1 ? 1 : 0);
    }
    await claude.bash(commit('f1.ts'));
    await claude.command('/clear');
    contains(await claude.prompt('What is left?'), '3 open tasks');
    lacks(claude.sent, 'Login timeout');
    await claude.read(`${home.handoffs}/t0.md`);
    assert.deepEqual(await open(home),
        ['CSV export: taken', 'Refund rounding: pending', 'Webhook retry: pending']);
});

scenario('a one-off run and a question give back the handoff that they took', async (home) => {
    await setUp(home);
    await home.handOff('app', REFUND);
    contains(await runOnce(home, 'Fix the typo', commit('README.md')), wholeOf('Refund rounding'));

    const asker = await home.start('app');
    contains(await asker.prompt('What is a monad?'), wholeOf('Refund rounding'));
    await home.session('user', 'app', commit('notes.txt'));
    await asker.kill();
    await eventually(() => home.pending.length === 1);

    contains(await runOnce(home, 'Go on', commit('refund.ts')), wholeOf('Refund rounding'));
    assert.deepEqual(await open(home), []);
});

scenario('another branch and another part of a monorepo only hear of a handoff', async (home) => {
    await setUp(home);
    await home.session('user', 'app', 'mkdir api web');
    await home.handOff('app/api', REFUND);

    const web = await home.start('app/web');
    await web.prompt('Restyle the cart');
    await home.session('user', 'app', 'git checkout -qb hotfix');
    const hotfix = await home.start('app');
    await hotfix.prompt('Fix the crash');
    for (const { sent } of [web, hotfix]) {
        contains(sent, '- Refund rounding (under a day, main, in api)');
        lacks(sent, wholeOf('Refund rounding'));
    }
    assert.deepEqual(home.pending, [REFUND]);
});

scenario('each /clear loads the last handoff and no earlier one', async (home) => {
    await setUp(home);
    const claude = await home.start('app');
    const lines = (await claude.prompt()).split('\n');

    assert.deepEqual(lines.filter((line) => line.includes('pending handoffs')),
        ['No pending handoffs for app (main).']);
    for (const round of [1, 2, 3]) {
        await claude.write(home.latest, `${REFUND}- Round ${round}\n`);
        await claude.command('/clear');
        assert.deepEqual((await claude.prompt()).match(/- Round \d/g), [`- Round ${round}`]);
        lacks(claude.sent, 'open task');
    }
});

scenario('a review that needed no commit is closed by a move into archive', async (home) => {
    await setUp(home);
    await home.handOff('app', '# Review of the cart\nRead it once more.\n');
    const claude = await home.start('app');

    contains(await claude.prompt(), 'Read it once more.');
    await claude.bash(`cd ${home.handoffs} && mkdir archive && mv *_done.md archive`);
    await claude.command('/clear');
    lacks(await claude.prompt(), 'Review of the cart');
});

scenario("a removed worktree's handoff is delivered, and an old one has its step", async (home) => {
    const weeksAgo = new Date(Date.now() - 22 * 86400_000);

    await setUp(home);
    await home.handOff('app', handoff('CSV export', 'export.ts'), `${home.handoffs}/export.md`);
    fs.utimesSync(`${home.handoffs}/export.md`, weeksAgo, weeksAgo);
    await home.session('user', 'app', 'git worktree add -qb side ../side');
    await home.session('user', 'side', commit('refund.ts'));
    await home.handOff('side', REFUND);
    await home.session('user', 'app', 'git merge -q side && git worktree remove ../side');

    const claude = await home.start('app');
    contains(await claude.prompt(), wholeOf('Refund rounding'));
    assert.match(claude.sent, /- CSV export \(3 weeks, main\) .*\n {2}Next: Go on in export\.ts/);
});

scenario('a read that shows a part takes nothing for good, and an append adds', async (home) => {
    const [refund, big] = ['refund.md', 'big.md'].map((name) => `${home.handoffs}/${name}`);
    const large = handoff('CSV export', 'export.ts') + 'One more finding.\n'.repeat(2300);

    await setUp(home);
    await home.handOff('app', REFUND, refund);
    await home.session('other', 'app', 'printf %s "$1" >"$2"', large, big);
    const claude = await home.start('app');

    await claude.prompt();
    await claude.bash(`sed -n 1,20p ${home.latest}`);
    await claude.bash(`cat ${big}`);
    await claude.use('Read', { file_path: refund, limit: 1 });
    assert.deepEqual(home.consumed, []);

    await claude.bash(`cat ${home.latest} | head -1`);
    await claude.command('/clear');
    await claude.prompt();
    assert.deepEqual(home.consumed, []);

    await claude.bash(`cat ${refund}; echo more >>${refund}`);
    await claude.quit();
    assert.deepEqual(home.pending, [large, `${REFUND}more\n`]);
});

scenario("a user's own start hook is given no more than the model is shown", async (home) => {
    const hooks = [{ type: 'command', command: `cat ${home.latest}` }];
    const large = REFUND + '## Findings\n' + 'One more finding.\n'.repeat(610);

    put(`${home.path}/.claude/settings.json`,
        JSON.stringify({ hooks: { SessionStart: [{ hooks }] } }));
    await home.mount();
    await home.handOff('app', large);

    const claude = await home.start('app');
    contains(await claude.prompt(), 'Next: Go on in refund.ts');
    lacks(claude.sent, 'Output too large');
    assert.deepEqual(home.pending, [large]);
});
