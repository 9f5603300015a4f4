// The memory for all projects, and the folder that a project's own settings name.
import assert from 'node:assert/strict';

import { contains, eventually, lacks, occurrences } from './checks.mjs';
import { isMounted, put, scenario } from './home.mjs';

const TITLE = 'Memory for all projects';
const ASKING = ['--permission-mode', 'default'];

const ways = {
    'the import': (home) => home.importLatest(),
    'the hooks': (home) => home.useHooks(),
    'both': (home) => [home.importLatest(), home.useHooks()],
};

for (const [way, arrange] of Object.entries(ways)) {
    scenario(`a global preference is shown once in a second project, by ${way}`, async (home) => {
        const folder = `${home.path}/.claude/agent-memory/batonfs-global`;
        const preference = 'Indent with tabs, as @~/private.txt says';

        put(`${home.path}/private.txt`, 'Not for the model.\n');
        arrange(home);
        await home.mount();
        const writer = await home.start('app', ...ASKING);
        lacks(await writer.prompt(), TITLE);
        await writer.write(`${folder}/tabs.md`,
            `---\nname: tabs\ndescription: ${preference}\ntype: user\n---\n\nFour columns wide.\n`);
        await eventually(() => isMounted(folder));

        const reader = await home.start('shop', ...ASKING);
        assert.equal(occurrences(await reader.prompt(), preference), 1);
        lacks(reader.sent, 'Not for the model.');
        contains(await reader.read(reader.sent.match(/\[tabs\]\((.*?)\)/)[1]), 'Four columns');
        for (const command of ['/compact', '/clear']) {
            await reader.command(command);
            assert.equal(occurrences(await reader.prompt(), preference), 1, command);
        }
    });
}

scenario('the memory that local settings name is the one that the client loads', async (home) => {
    const folder = `${home.path}/kept`;
    const facts = Array.from({ length: 300 }, (_, index) => `- Fact ${index}.\n`).join('');

    put(`${folder}/MEMORY.md`, facts);
    put(`${await home.project('app')}/.claude/settings.local.json`,
        '{"autoMemoryDirectory": "~/kept"}');
    await home.mount();
    const first = await home.start('app');
    await first.prompt();
    await eventually(() => isMounted(folder));
    contains(await first.bash(`readlink ${home.handoffs}/.baton/memory`), folder);

    const next = await home.start('app');
    contains(await next.prompt(), 'MEMORY-2.md');
});
