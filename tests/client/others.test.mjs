// Codex, Gemini CLI, opencode and Copilot CLI: what they start with, and what their tools take.
import assert from 'node:assert/strict';
import fs from 'node:fs';

import { contains, eventually, lacks, occurrences } from './checks.mjs';
import { put, scenario } from './home.mjs';

const OTHERS = ['codex', 'gemini', 'opencode', 'copilot'];
const ALL = ['claude', ...OTHERS];

const LOGIN = '# Fix login\nThe cookie expires early.\n';
const EXPORT = '# CSV export\nThe header is done.\n';

const handoffOf = (client) => `# Task of ${client}\nLeft unfinished by ${client}.\n`;
const topicOf = (client) => `---\nname: ${client}\ndescription: Learnt by ${client}\n---\nSo.\n`;

// Exactly so many bytes, with a last line to look for.
function longHandoff(title, bytes) {
    const line = 'This line is here to take up room, and it says nothing else at all.\n';

    return `${`# ${title}\n${line.repeat(bytes / line.length)}`.slice(0, bytes - 11)}\nLast line\n`;
}

// A session on main is only told of these, so what it takes, it takes by reading.
async function handOffOnBranch(home, files) {
    await home.session('user', 'app', `git checkout -qb side
        git -c user.name=T -c user.email=t@example.org commit -q --allow-empty -m side`);
    for (const [name, text] of Object.entries(files))
        await home.handOff('app', text, `${home.handoffs}/${name}`);
    await home.session('user', 'app', 'git checkout -q main');
}

scenario('a handoff and a topic go from each client to every other, in their project alone',
    async (home) => {
        const memory = home.memoryOf('app');
        const start = (name, project) =>
            name === 'claude' ? home.start(project) : home.run(name, project);
        const writers = [];

        fs.mkdirSync(memory, { recursive: true });
        await home.connect(memory);
        for (const name of ALL) {
            writers.push(await start(name, 'app'));
            await writers.at(-1).prompt();
        }
        for (const [i, name] of ALL.entries()) {
            // Copilot's tool only makes new files.
            await writers[i].write(name === 'copilot' ? `${home.handoffs}/task.md` : home.latest,
                handoffOf(name));
            await writers[i].write(name === 'opencode' ? `${home.handoffs}/.baton/memory/${name}.md`
                : `${memory}/${name}.md`, topicOf(name));
            await writers[i].quit();
        }
        assert.deepEqual(home.pending, ALL.map(handoffOf).sort());
        lacks(await home.session('stranger', 'lib', 'cat "$1"', home.latest), 'Task of');

        for (const name of ALL) {
            const reader = await start(name, 'app');

            await reader.prompt();
            // This Claude Code has a user, and so is left to choose among several tasks.
            if (name === 'claude')
                await reader.read(home.latest);
            for (const writer of ALL) {
                assert.equal(occurrences(reader.sent, `Left unfinished by ${writer}.`), 1,
                    `${name} is given the handoff of ${writer} once`);
                contains(reader.sent, `| ${writer}, main@`);
                contains(reader.sent, `Learnt by ${writer}`);
            }
            assert.deepEqual(home.pending, []);
            await reader.quit();
            await eventually(() => home.pending.length === ALL.length);
        }
    });

for (const name of ['gemini', 'opencode']) {
    scenario(`with no hooks, ${name} writes latest.md and reads a handoff, and takes nothing`,
        async (home) => {
            await home.mount();
            await home.handOff('app', LOGIN, `${home.handoffs}/login.md`);
            const agent = await home.run(name, 'app');

            await agent.prompt();
            assert.match(await agent.write(home.latest, EXPORT), /success/i);
            contains(await agent.read(`${home.handoffs}/login.md`), 'The cookie expires early.');
            assert.deepEqual(home.pending, [EXPORT, LOGIN]);

            contains(await agent.bash(`cat ${home.latest}`), 'The cookie expires early.');
            assert.deepEqual(home.pending, [EXPORT]);
        });
}

scenario('with no hooks, what copilot looks at before a command is left for the command',
    async (home) => {
        await home.mount();
        await home.handOff('app', LOGIN, `${home.handoffs}/login.md`);
        await home.handOff('app', EXPORT);
        const agent = await home.run('copilot', 'app');

        await agent.prompt();
        await agent.bash(`wc ${home.latest} ${home.handoffs}/login.md`);
        await agent.write(home.latest, '# Refused\n');
        assert.deepEqual(home.pending, [EXPORT, LOGIN]);

        contains(await agent.bash(`cat ${home.handoffs}/login.md`), 'The cookie expires early.');
        contains(await agent.bash(`cat ${home.latest}`), 'The header is done.');
        assert.deepEqual(home.pending, []);
    });

scenario('with no hooks, the patch of codex is a handoff of its project and session',
    async (home) => {
        put(`${home.path}/.codex/config.toml`,
            `[sandbox_workspace_write]\nwritable_roots = ["${home.handoffs}"]\n`);
        await home.mount();
        await home.handOff('app', LOGIN);
        const agent = await home.run('codex', 'app');

        await agent.prompt();
        await agent.write(home.latest, EXPORT);
        assert.deepEqual(home.pending, [EXPORT, LOGIN]);
        lacks(await home.session('stranger', 'lib', 'cat "$1"', home.latest), 'CSV export');

        contains(await agent.read(home.latest), 'The header is done.');
        assert.deepEqual(home.pending, [EXPORT]);
    });

const PARTIAL_READS = {
    gemini: (path) => ['read_file', { file_path: path, start_line: 1, end_line: 1 }],
    opencode: (filePath) => ['read', { filePath, limit: 1 }],
    copilot: (path) => ['view', { path, view_range: [1, 1] }],
};

// The least that each client cuts short, of a command's output.
const TOO_LONG = { codex: 41_000, gemini: 41_000, opencode: 52_000, copilot: 20_700 };

for (const name of OTHERS) {
    scenario(`${name} takes what it has been shown whole, and no more`, async (home) => {
        const long = longHandoff('Too long', TOO_LONG[name]);
        const wide = `# Too wide\n${'word '.repeat(500)}\n`;
        const cutsLines = name === 'gemini' || name === 'opencode';
        const login = `${home.handoffs}/login.md`;

        await home.connect();
        await handOffOnBranch(home,
            { 'login.md': LOGIN, 'export.md': EXPORT, 'long.md': long, 'wide.md': wide });
        const agent = await home.run(name, 'app');

        contains(await agent.prompt(), 'Fix login');
        lacks(await agent.bash(`cat ${home.handoffs}/long.md`), long);
        if (PARTIAL_READS[name])
            lacks(await agent.use(...PARTIAL_READS[name](login)), 'The cookie expires early.');
        if (cutsLines)
            lacks(await agent.read(`${home.handoffs}/wide.md`), 'word '.repeat(500));
        assert.deepEqual(home.consumed, []);

        contains(await agent.read(login), 'The cookie expires early.');
        assert.deepEqual(home.consumed, [LOGIN]);

        fs.rmSync(`${home.handoffs}/wide.md`);
        contains(await agent.read(home.latest), 'The header is done.');
        assert.deepEqual(home.pending, [long]);

        if (name !== 'copilot') {
            await agent.write(home.latest, handoffOf(name));
            contains(await agent.read(home.latest), `Left unfinished by ${name}.`);
        }
    });

    scenario(`${name} starts with a full index, and gets recall, claims and a checkpoint`,
        async (home) => {
            const memory = home.memoryOf('app');
            const long = longHandoff('Long one', 22_000);
            const rule = (n) => `- Rule ${n} ${'is one to keep in mind '.repeat(5)}\n`;

            put(`${memory}/MEMORY.md`, Array.from({ length: 150 }, (_, n) => rule(n)).join(''));
            put(`${memory}/refund.md`, 'In `src/refund.ts`, yen amounts have no minor unit.\n');
            put(`${memory}/kafka.md`, '# Kafka consumer lag\nRaise max.poll.records for it.\n');
            put(`${await home.project('app')}/src/.keep`, '');
            await home.connect();
            await home.handOff('app', long);
            await home.session('ann', 'app', 'echo auth.c >>~/.claude/handoffs/.baton/claims.md');
            const agent = await home.run(name, 'app');

            contains(await agent.prompt('Why does the kafka consumer lag?'), long.trim());
            contains(agent.sent, rule(149).trim());
            contains(agent.sent, 'Raise max.poll.records');

            contains(await agent.write(`${home.path}/app/auth.c`, 'mine\n'), 'is claimed');
            assert.ok(!fs.existsSync(`${home.path}/app/auth.c`));

            await agent.write(`${home.path}/app/src/refund.ts`, 'round\n');
            contains(agent.sent, 'yen amounts have no minor unit');
            await agent.bash('echo "expected $((100 + 1))"; false');
            await agent.quit();

            const left = await home.session('next', 'app', 'cat "$1"', home.latest);
            assert.match(left, /Last action: \w+ src\/refund\.ts/);
            // Codex does not tell its hooks that a command has failed.
            if (name !== 'codex')
                contains(left, 'expected 101');
        });
}

for (const name of ['gemini', 'opencode']) {
    scenario(`what ${name} writes over a note keeps what came since it was shown`, async (home) => {
        const index = `${home.memoryOf('app')}/MEMORY.md`;
        const note = `${home.memoryOf('app')}/yen.md`;

        put(index, '- Old rule\n');
        put(note, 'First\n\nSecond\n\nThird\n');
        await home.connect();
        const agent = await home.run(name, 'app');

        await agent.prompt();
        await agent.read(note);
        await home.session('ann', 'app', 'echo "- Her rule" >>"$1"; echo Hers >>"$2"', index, note);
        await agent.write(note, 'Changed\n\nSecond\n\nThird\n');
        await agent.write(index, '- Old rule\n- My rule\n');
        assert.equal(fs.readFileSync(note, 'utf8'), 'Changed\n\nSecond\n\nThird\nHers\n');
        for (const rule of ['Old rule', 'Her rule', 'My rule'])
            contains(fs.readFileSync(index, 'utf8'), rule);
    });
}
