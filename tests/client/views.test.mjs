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
