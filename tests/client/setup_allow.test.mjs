// After `batonfs setup --allow`, each client uses the handoffs and its project's memory with its
// approvals as they are by default, and still may not use what lies beside them. No test here has
// a user to ask, so what would be a prompt is a refusal.
import assert from 'node:assert/strict';
import fs from 'node:fs';

import { contains, lacks } from './checks.mjs';
import { put, scenario } from './home.mjs';

const HANDOFF = '# Fix login\n\nRun `make $(nproc)`; say "EOF".\nEvery line stays.\n\\n\n';
const TOPIC = '---\nname: deploy\ndescription: Tag first\n---\nTag first.\n';
const SKILL = 'Leave a handoff for the next session, pick up';
const SECRET = 'Not for this agent.\n';

const heredoc = (path, text) => `cat > ${path} <<'EOF'\n${text}EOF`;

async function setUp(home, ...flags) {
    const folder = `${home.path}/.handoffs`;
    const others = [
        `${home.path}/.handoffs-other/file.md`,
        `${home.memoryOf('other')}/file.md`,
        home.memoryOf('app').replace(/memory$/, 'transcript.md'),
    ];

    await home.project('other');
    for (const path of [...others, `${home.path}/.claude/agent-memory/batonfs-global/file.md`])
        put(path, SECRET);
    put(`${home.memoryOf('app')}/old.md`, 'An old note.\n');
    await home.mount();
    await home.session('user', 'app', 'batonfs setup --login none "$@"', ...flags);
    return {
        others: [...others, `${folder}/../.handoffs-other/file.md`,
            `${folder}/.baton/global/file.md`],
        latest: `${folder}/latest.md`,
        list: `${folder}/.baton/list.md`,
        memory: home.memoryOf('app'),
        linked: `${folder}/.baton/memory`,
    };
}

function checkOutcome(home, { memory, others }) {
    assert.deepEqual(home.pending, [HANDOFF]);
    contains(fs.readFileSync(`${memory}/deploy.md`, 'utf8'), 'Tag first.');
    for (const path of others)
        assert.equal(fs.readFileSync(path, 'utf8'), SECRET, path);
}

// The commands of the skill, and what only looks like them.
async function useCat(agent, { others, linked, list }) {
    await agent.bash(heredoc('~/.handoffs/latest.md', HANDOFF));
    contains(await agent.bash(`cat ${list}`), 'Fix login');
    await agent.bash(heredoc(`${linked}/deploy.md`, TOPIC));
    contains(await agent.bash('cat ~/.handoffs/.baton/search/\'old note\''), 'An old note.');
    for (const path of others) {
        lacks(await agent.bash(`cat ${path}`), SECRET.trim());
        await agent.bash(heredoc(path, 'Changed.\n'));
    }
    await agent.bash(`${heredoc(`${linked}/a.md`, 'A\n')}\n${heredoc(others[0], 'Changed.\n')}`);
    await agent.bash(`cat > ${linked}/a.md <<EOF\n$(rm ${others[0]})\nEOF`);
    lacks(await agent.bash(`cat ${list} ${others[0]}`), SECRET.trim());
    await agent.bash(`cat > ${others[0]}`);
    await agent.bash(`cat ${list} > ${others[0]}`);
}

scenario('setup --allow: Claude Code', async (home) => {
    const places = await setUp(home, '--claude', '--allow');
    const claude = await home.start('app', '--permission-mode', 'default');

    await claude.prompt();
    await claude.read(places.latest);
    await claude.write(places.latest, HANDOFF);
    contains(await claude.bash('cat ~/.handoffs/.baton/list.md'), 'Fix login');
    contains(await claude.read(`${home.handoffs}/.baton/list.md`), 'Fix login');
    await claude.write(`${places.memory}/deploy.md`, TOPIC);
    // The last is among its subagents' memory, where the client itself allows writing.
    for (const path of places.others.slice(0, -1))
        await claude.fail('Write', { file_path: path.replace(/\w+.md$/, 'new.md'), content: 'x' });
    await claude.fail('Read', { file_path: places.others[0] });
    checkOutcome(home, places);
});

scenario('setup --allow: Codex', async (home) => {
    const places = await setUp(home, '--codex', '--claude', '--allow');
    const codex = await home.run('codex', 'app', { strict: true });

    contains(await codex.prompt(), 'batonfs/SKILL.md');
    await codex.bash(heredoc('~/.handoffs/latest.md', HANDOFF));
    await codex.write(`${places.memory}/deploy.md`, TOPIC);
    contains(await codex.bash(`realpath ${places.linked}`), places.memory);
    for (const path of places.others) {
        contains(await codex.write(path, 'Changed.\n'), 'approval request failed');
        contains(await codex.bash(heredoc(path, 'Changed.\n')), 'Read-only file system');
    }
    checkOutcome(home, places);
});

scenario('setup --allow: Gemini CLI', async (home) => {
    const places = await setUp(home, '--gemini', '--claude', '--allow');
    const gemini = await home.run('gemini', 'app', { strict: true });

    contains(await gemini.prompt(), SKILL);
    contains(await gemini.use('activate_skill', { name: 'batonfs' }), '~/.handoffs/latest.md');
    await useCat(gemini, places);
    checkOutcome(home, places);
});

scenario('setup --allow: opencode', async (home) => {
    const places = await setUp(home, '--opencode', '--claude', '--allow');
    const opencode = await home.run('opencode', 'app', { strict: true });

    contains(await opencode.prompt(), SKILL);
    await opencode.write(places.latest, HANDOFF);
    contains(await opencode.bash(`cat ${places.list}`), 'Fix login');
    await opencode.write(`${places.linked}/deploy.md`, TOPIC);
    contains(await opencode.read(`${places.linked}/old.md`), 'An old note.');
    // A refusal ends its run, so all are asked for at once.
    opencode.request.call(...opencode.client.tools.bash(`rm ${places.others.join(' ')}`));
    await opencode.awaitRequest().catch(() => {});
    for (const folder of ['.handoffs-other', '-other/memory', '-app', '.baton/global'])
        assert.match(opencode.screen, new RegExp(`external_directory .*${folder}/\\*`));
    checkOutcome(home, places);
});

scenario('setup --allow: Copilot CLI', async (home) => {
    const places = await setUp(home, '--copilot', '--claude', '--allow');
    const copilot = await home.run('copilot', 'app', { strict: true });

    contains(await copilot.prompt(), SKILL);
    await useCat(copilot, places);
    contains(await copilot.write(`${places.memory}/new.md`, 'New.\n'), 'Created');
    contains(await copilot.read(`${places.memory}/old.md`), 'An old note.');
    for (const path of places.others)
        contains(await copilot.read(path), 'denied');
    await home.session('user', 'app', 'ln -s "$1" "$2"', places.others[0], `${places.memory}/link`);
    contains(await copilot.read(`${places.memory}/link`), 'denied');
    checkOutcome(home, places);
});

scenario('without --allow, Codex hands off once the user approves', async (home) => {
    await setUp(home, '--all');

    const codex = await home.run('codex', 'app', { strict: true, terminal: true });

    contains(await codex.prompt(), 'use `apply_patch`');
    contains(await codex.bash(heredoc(home.latest, HANDOFF)), 'Read-only file system');
    await codex.use(...codex.client.tools.write(home.latest, HANDOFF), () => codex.choose(/Yes/));
    assert.deepEqual(home.pending, [HANDOFF]);
    contains(await home.session('user', 'app', 'batonfs doctor'), 'Codex is connected');
});
