// What `batonfs setup` writes, as the client reads it.
import assert from 'node:assert/strict';
import fs from 'node:fs';

import { contains } from './checks.mjs';
import { put, scenario } from './home.mjs';

const LOGIN = '# Fix login\nThe cookie expires early.\n';

for (const folder of ['.claude/handoffs', 'my handoffs']) {
    scenario(`after setup --claude-md, a session starts with ${folder}`, async (home) => {
        put(`${home.path}/.claude/CLAUDE.md`, '- My own rule, with no line end');
        await home.mount();
        put(`${home.path}/.config/batonfs/config.ini`, `[handoffs]\nfolder = ~/${folder}\n`);
        await home.session('user', 'app', 'batonfs setup --claude-md');
        await home.handOff('app', LOGIN, `${home.path}/${folder}/latest.md`);

        const claude = await home.start('app');
        const sent = await claude.prompt();

        contains(sent, 'My own rule');
        contains(sent, 'The cookie expires early.');
    });
}

scenario('the hooks of setup --hooks run a program that is not on the PATH', async (home) => {
    const program = `${home.path}/my bin/batonfs`;

    await home.mount();
    await home.session('user', 'app',
        `install -Dt "$(dirname "$1")" "$(command -v batonfs)" "$(command -v batonfs-hook)"
        "$1" setup --hooks --login none`, program);
    put(`${program}-hook`, '#!/bin/sh\necho hook >>~/called\n');

    const claude = await home.start('app');

    await claude.prompt();
    await claude.fail('Bash', { command: 'false' });
    assert.match(fs.readFileSync(`${home.path}/called`, 'utf8'), /^(hook\n)+$/);
});
