// The client removes a project's folder, with the mounted memory in it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { dirname } from 'node:path';

import { ENVIRONMENT, PROGRAM } from './claude.mjs';
import { isMounted, put, scenario } from './home.mjs';

async function purge(home) {
    const memory = home.memoryOf('app');
    const variables = Object.entries(ENVIRONMENT).map(([name, value]) => `${name}=${value}`);

    await home.mount();
    assert.ok(isMounted(memory));
    await home.session('user', 'app', 'env "$@" project purge -y "$PWD"', ...variables, PROGRAM);
    assert.ok(!fs.existsSync(dirname(memory)));
}

scenario('claude project purge succeeds, and restore brings the memory back', async (home) => {
    const memory = home.memoryOf('app');
    const notes = Array.from({ length: 450 }, (_, n) => `- Note ${n}.\n`).join('');

    put(`${memory}/MEMORY.md`, notes);
    put(`${memory}/deploy.md`, '# Deploy\n');
    await purge(home);

    await home.session('user', 'app', 'batonfs restore "$1"', memory);
    assert.equal(fs.readFileSync(`${memory}/deploy.md`, 'utf8'), '# Deploy\n');
    assert.equal(
        await home.session('user', 'app', 'cat "$1"/MEMORY*.md | grep -c "^- Note"', memory),
        '450\n');
});

scenario('claude project purge removes a project whose memory is empty', async (home) => {
    fs.mkdirSync(home.memoryOf('app'), { recursive: true });
    await purge(home);
});
