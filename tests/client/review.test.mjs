// Memory that is checked against the repository, as the model is shown it.
import assert from 'node:assert/strict';
import fs from 'node:fs';

import { contains, lacks, occurrences } from './checks.mjs';
import { put, scenario } from './home.mjs';

const COMMIT = 'git add -A; git -c user.name=T -c user.email=t@example.org commit -qm change';
const REMARK = 'src/auth.c is now src/login.c';

scenario('a note that is read comes with the new name of its file, once', async (home) => {
    const memory = home.memoryOf('app');
    const text = 'Tokens are checked in src/auth.c, and never in src/guess.c.\n';

    put(`${memory}/tokens.md`, `# Tokens\nWhere they are checked.\n\n${text}`);
    put(`${memory}/money.md`, 'Amounts are rounded in src/money.c.\n');
    await home.session('setup', 'app',
        `mkdir src; seq 9 >src/auth.c; seq 50 60 >src/money.c; ${COMMIT}
         git mv src/auth.c src/login.c; ${COMMIT}`);
    home.useHooks();
    await home.mount();

    const claude = await home.start('app');
    await claude.prompt();
    await claude.read(`${memory}/money.md`);
    lacks(claude.sent, 'no longer in the repository');

    contains(await claude.read(`${memory}/tokens.md`), text.trim());
    contains(claude.sent, `tokens.md names files that are no longer in the repository: ${REMARK}.`);
    await claude.use('Read', { file_path: `${memory}/tokens.md`, offset: 2 });
    assert.equal(occurrences(claude.sent, REMARK), 1);
    lacks(fs.readFileSync(`${memory}/tokens.md`, 'utf8'), 'login.c');

    contains(await claude.read(`${memory}/.baton/review.md`), `- tokens.md: ${REMARK}`);
});
