// /handoff-resume, as `batonfs setup --commands` writes it.
import assert from 'node:assert/strict';

import { contains, lacks } from './checks.mjs';
import { put, scenario } from './home.mjs';

const REFUND = '# Refund rounding\nHalf goes to even.\n## Next steps\n- Take the exponent\n';
const EXPORT = '# CSV export\nThe header is done.\n## Next steps\n- Stream the rows\n';

for (const folder of ['.claude/handoffs', 'my handoffs']) {
    scenario(`/handoff-resume shows the list of ${folder}, and takes none`, async (home) => {
        const handoffs = `${home.path}/${folder}`;
        const states = async () =>
            JSON.parse(await home.session('user', 'app', 'batonfs list --json'))
                .handoffs.map((handoff) => handoff.state);

        await home.mount();
        put(`${home.path}/.config/batonfs/config.ini`, `[handoffs]\nfolder = ~/${folder}\n`);
        await home.session('user', 'app', 'batonfs setup --commands --login none');
        await home.handOff('app', REFUND, `${handoffs}/refund.md`);
        await home.handOff('app', EXPORT, `${handoffs}/export.md`);

        const claude = await home.start('app');
        const sent = await claude.prompt('/handoff-resume 2');

        contains(sent, 'They asked for: 2');
        assert.match(sent,
            /1\. .* \| pending \| CSV export \| export\.md\n.*Next: Stream the rows/);
        assert.match(sent, /2\. .* \| pending \| Refund rounding \| refund\.md/);
        lacks(sent, 'Half goes to even.');
        assert.deepEqual(await states(), ['pending', 'pending']);

        await claude.read(`${handoffs}/refund.md`);
        assert.deepEqual((await states()).filter((state) => state === 'pending'), ['pending']);
    });
}
