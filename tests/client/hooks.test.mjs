// batonfs hook under the real client, which is what checks each event's payload.
import assert from 'node:assert/strict';

import { contains, lacks } from './checks.mjs';
import { scenario } from './home.mjs';

const TOOLS = '--tools=Bash,Edit,Read,TaskCreate,TaskUpdate,TodoWrite,Write';

// The newest checkpoint in what the model is sent, up to whatever the client says after it.
function checkpointIn(text) {
    contains(text, '# Checkpoint: ');
    return text.slice(text.lastIndexOf('# Checkpoint: ')).split('</system-reminder>')[0];
}

scenario('after /compact the model is sent its files, todo and error, not another worktree\'s',
    async (home) => {
        home.useHooks({ CLAUDE_CODE_ENABLE_TASKS: '1' });
        await home.mount();
        await home.session('setup', 'app', 'git worktree add -q -b side ../side');
        const claude = await home.start('app', TOOLS);
        const other = await home.start('side', TOOLS);

        await claude.prompt();
        await other.prompt();
        for (const subject of ['Round half even', 'Fix the JPY test', 'Write it up'])
            await claude.use('TaskCreate', { subject, description: 'Do it.' });
        await claude.use('TaskUpdate', { taskId: '1', status: 'in_progress' });
        await claude.use('TaskUpdate', { taskId: '2', status: 'in_progress' });
        await claude.write(`${home.path}/app/refund.ts`, 'round\n');
        await claude.write(`${home.path}/app/currency.ts`, 'yen\n');
        await claude.edit(`${home.path}/app/refund.ts`, 'round', 'half even');
        await claude.fail('Bash', { command: 'echo "expected $((100 + 1))" >&2; exit 3' });
        await other.use('TaskCreate', { subject: 'Restyle the cart', description: 'Do it.' });
        await other.write(`${home.path}/side/cart.css`, 'red\n');
        await other.fail('Bash', { command: 'echo "cart is $((6 * 7))"; false' });

        await claude.command('/compact');
        const ours = checkpointIn(await claude.prompt());
        contains(ours, 'Uncommitted: currency.ts (new), refund.ts (new)');
        contains(ours, 'Current todo: Round half even; Fix the JPY test (in_progress)');
        contains(ours, '- [ ] Write it up');
        contains(ours, 'Last action: Edit refund.ts');
        contains(ours, 'expected 101');
        for (const theirs of ['cart.css', 'Restyle the cart', 'cart is 42'])
            lacks(claude.sent, theirs);
        const checkpoint = await claude.read(`${home.handoffs}/.baton/wip.md`);
        contains(checkpoint, 'Summary at the last compaction');

        await other.command('/compact');
        await other.prompt();
        for (const theirs of ['cart.css', 'Restyle the cart', 'cart is 42'])
            contains(checkpointIn(other.sent), theirs);
        lacks(other.sent, 'refund.ts');
    });

scenario('a resumed session is sent its TodoWrite list, and a new one the work it left',
    async (home) => {
        home.useHooks({ CLAUDE_CODE_ENABLE_TASKS: '0' });
        home.importLatest();
        await home.mount();
        const before = await home.start('app', TOOLS);

        await before.prompt();
        await before.use('TodoWrite',
            { todos: [{ content: 'Stream the rows', status: 'in_progress', activeForm: 'Rows' }] });
        await before.bash('echo rows >export.ts');
        await before.write(`${home.handoffs}/.baton/wip-state.json`, '{"work_id": "LED-412"}');
        await before.quit();

        const resumed = await home.start('app', TOOLS, '--resume', before.sessionId);
        const checkpoint = checkpointIn(await resumed.prompt());
        contains(checkpoint, 'LED-412');
        contains(checkpoint, '- [ ] (in progress) Stream the rows');

        await resumed.bash('echo more >after.ts');
        await resumed.command('/clear');
        contains(await resumed.prompt(), 'work_id: LED-412');
        contains(resumed.sent, 'Uncommitted: after.ts (new), export.ts (new)');
    });

scenario('the client is refused an edit of a claimed file, until its owner quits', async (home) => {
    const file = `${home.path}/app/auth.c`;

    home.useHooks();
    await home.mount();
    const owner = await home.start('app');
    const other = await home.start('app');

    await owner.prompt();
    await other.prompt();
    await owner.bash(`echo 'auth.c @ann' >>${home.handoffs}/.baton/claims.md`);
    await owner.write(file, 'by ann\n');
    await other.read(file);
    contains(await other.fail('Edit', { file_path: file, old_string: 'ann', new_string: 'bob' }),
        'auth.c @ann | held by claude session');
    contains(await other.fail('Write', { file_path: file, content: 'by bob\n' }), 'is claimed');
    assert.equal(await other.bash('cat auth.c'), 'by ann');

    await owner.quit();
    await other.edit(file, 'ann', 'bob');
});
