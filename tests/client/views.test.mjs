// The client's file tools on the views of .baton that can be written.
import assert from 'node:assert/strict';

import { contains, occurrences } from './checks.mjs';
import { scenario } from './home.mjs';

scenario('Write and Edit keep a plan, add a lesson and answer a question', async (home) => {
    const baton = `${home.handoffs}/.baton`;

    await home.mount();
    await home.handOff('app', '# Export\n## Open questions\n- Which delimiter?\n');
    const claude = await home.start('app');

    await claude.prompt();
    await claude.read(`${baton}/plan.md`);
    await claude.write(`${baton}/plan.md`, '## Task: A\n- [ ] one\n- [ ] two\n');
    await claude.edit(`${baton}/plan.md`, '[ ] one', '[x] one');
    await home.session('mate', 'app', 'echo "## Task: B" >>"$1"', `${baton}/plan.md`);
    await claude.edit(`${baton}/plan.md`, '[ ] two', '[x] two');
    contains(await claude.read(`${baton}/waves.md`), 'done: A');
    contains(await claude.bash(`cat ${baton}/waves.md`), 'ready: B');

    await claude.read(`${baton}/lessons.md`);
    await claude.edit(`${baton}/lessons.md`, 'None yet.', '- Lint first');
    assert.equal(occurrences(await claude.bash(`cat ${baton}/lessons.md`), ': Lint first'), 1);

    await claude.read(`${baton}/questions.md`);
    await claude.edit(`${baton}/questions.md`, 'delimiter?', 'delimiter?\nAnswer: a tab');
    contains(await home.session('next', 'app', 'cat "$1"', home.latest), 'Answer: a tab');
    assert.equal(await claude.bash(`ls -A ${home.handoffs} | grep -c baton || true`), '0');
});

scenario('Edit changes and deletes lessons and decisions, time after time', async (home) => {
    await home.mount();
    const claude = await home.start('app');

    await claude.prompt();
    for (const name of ['lessons.md', 'decisions.md']) {
        const view = `${home.handoffs}/.baton/${name}`;
        const add = (text) => home.session('mate', 'app', 'echo "$1" >>"$2"', text, view);

        await add('Ask @ann first\nUse npm');

        const [line] = (await claude.read(view)).match(/- .*@ann first\n/);

        await claude.edit(view, line, '');
        await add('Meanwhile');
        await claude.edit(view, 'Use npm', 'Use yarn');
        await claude.edit(view, 'Use yarn', 'Use pnpm');

        const [standing] = (await claude.bash(`cat ${view}`)).split('## Superseded');

        assert.deepEqual(standing.match(/(?<=: )(Use \w+|Ask|Meanwhile)/g).sort(),
            ['Meanwhile', 'Use pnpm']);
    }
});
