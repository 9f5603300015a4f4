// Memory as the client loads it, and as its tools keep it.
import assert from 'node:assert/strict';
import fs from 'node:fs';

import { contains, eventually, lacks, occurrences } from './checks.mjs';
import { WITH_SEARCH } from './claude.mjs';
import { isMounted, put, scenario } from './home.mjs';

const TRUNCATION_WARNING = 'Only part of it was loaded';

const topic = (name, fact) =>
    `---\nname: ${name}\ndescription: ${fact}\nmetadata:\n  type: project\n---\n\n${fact}\n`;
const notes = (count, words) =>
    Array.from({ length: count }, (_, index) => `- Fact ${index + 1}: ${words}\n`).join('');

async function mountWithMemory(home, index) {
    const memory = home.memoryOf('app');

    put(`${memory}/MEMORY.md`, index);
    await home.mount();
    assert.ok(isMounted(memory));
    return memory;
}

scenario('every tool works on topics and MEMORY.md', async (home) => {
    const memory = await mountWithMemory(home, '# Memory\n- Tabs, not spaces.\n');
    const [index, deploy] = [`${memory}/MEMORY.md`, `${memory}/deploy.md`];
    const link = '- [Deploy](deploy.md) — when to ship\n';

    const claude = await home.start('app', WITH_SEARCH);
    contains(await claude.prompt(), 'Tabs, not spaces.');
    await claude.read(index);
    await claude.write(deploy, topic('deploy', 'Ship on Mondays.'));
    await claude.write(index, `# Memory\n- Tabs, not spaces.\n${link}`);
    await claude.edit(deploy, '\nShip on Mondays.', '\nShip on Tuesdays.');
    await claude.write(`${memory}/tests.md`, topic('tests', 'Seed the database.'));
    await claude.edit(index, link, `${link}- [Tests](tests.md) — before running them\n`);
    contains(await claude.glob(memory, '*.md'), 'deploy.md');
    contains(await claude.grep(memory, 'Tuesdays'), 'deploy.md');
    contains(await claude.bash(`cat ${deploy}`), 'Ship on Tuesdays.');
    contains(await claude.bash(`cat ${index}`), 'before running them');
    await claude.quit();

    const next = await home.start('app');
    await next.prompt();
    for (const part of ['Tabs, not spaces.', '(deploy.md)', '(tests.md)'])
        assert.equal(occurrences(next.sent, part), 1, part);
    contains(await next.read(deploy), 'Ship on Tuesdays.');
    await next.bash(`echo '- No force pushes.' >>${index} && sed -i s/Tabs/Tab/ ${index}`);
    const changed = await next.read(index);
    contains(changed, 'Tab, not spaces.');
    contains(changed, 'No force pushes.');
});

scenario('an agent can forget a topic: first the file, then its line', async (home) => {
    const link = '- [Deploy](deploy.md) — when to ship\n';

    put(`${home.memoryOf('app')}/deploy.md`, topic('deploy', 'Ship on Mondays.'));
    const memory = await mountWithMemory(home, `${link}- Tabs, not spaces.\n`);
    const claude = await home.start('app');
    await claude.prompt();
    await claude.bash(`rm ${memory}/deploy.md`);
    await claude.edit(`${memory}/MEMORY.md`, link, '');
    await claude.quit();
    assert.equal(fs.readFileSync(`${memory}/MEMORY.md`, 'utf8'), '- Tabs, not spaces.\n');
});

scenario('a topic that the agent forgot to index is in the next session', async (home) => {
    const memory = await mountWithMemory(home, '- Tabs, not spaces.\n');

    const claude = await home.start('app');
    await claude.prompt();
    await claude.write(`${memory}/deploy.md`, topic('deploy', 'Ship on Mondays.'));
    await claude.quit();

    const next = await home.start('app');
    contains(await next.prompt(), '(deploy.md) — Ship on Mondays.');
});

scenario("another session's new topic does not disturb an agent's index", async (home) => {
    const memory = await mountWithMemory(home, '- Tabs, not spaces.\n');
    const index = `${memory}/MEMORY.md`;

    const claude = await home.start('app');
    await claude.prompt();
    await claude.edit(index, 'spaces.\n', 'spaces.\n- No force pushes.\n');
    await home.session('other', 'app', 'printf %s "$1" >"$2"',
        topic('deploy', 'Ship on Mondays.'), `${memory}/deploy.md`);
    await claude.bash('true');
    await claude.write(index, '- Tabs, not spaces.\n- No force pushes, ever.\n');
    await claude.quit();
    contains(fs.readFileSync(index, 'utf8'), 'No force pushes, ever.');
    contains(fs.readFileSync(index, 'utf8'), '(deploy.md)');
});

// Without this, a client that reworded its warning would pass the tests below.
scenario('an over-budget memory is cut short in a plain folder', async (home) => {
    put(`${home.memoryOf('app')}/MEMORY.md`, notes(300, 'short'));
    const claude = await home.start('app');
    contains(await claude.prompt(), TRUNCATION_WARNING);
    lacks(claude.sent, 'Fact 300:');
});

scenario('too many lines in a project begun after the mount give no warning', async (home) => {
    const memory = home.memoryOf('app');

    await home.mount();
    assert.ok(!fs.existsSync(memory));
    const first = await home.start('app');
    await first.prompt();
    await eventually(() => isMounted(memory));
    await first.write(`${memory}/MEMORY.md`, notes(300, 'short'));
    await first.quit();

    const next = await home.start('app', WITH_SEARCH);
    lacks(await next.prompt(), TRUNCATION_WARNING);
    contains(next.sent, '(MEMORY-2.md)');
    const loaded = occurrences(next.sent, '- Fact ');
    const page = await next.read(`${memory}/MEMORY-2.md`);
    assert.equal(loaded + occurrences(page, '- Fact '), 300);
    contains(await next.grep(memory, 'Fact 300:'), 'Fact 300: short');
});

scenario('too many characters in a folder made after the mount give no warning', async (home) => {
    const memory = home.memoryOf('app');

    await home.mount();
    put(`${memory}/MEMORY.md`, notes(120, '部署🚀'.repeat(60)));
    await eventually(() => isMounted(memory));

    const claude = await home.start('app');
    lacks(await claude.prompt(), TRUNCATION_WARNING);
    contains(claude.sent, '(MEMORY-2.md)');
    await claude.edit(`${memory}/MEMORY.md`, '- Fact 1:', '- Tabs, not spaces.\n- Fact 1:');
    await claude.command('/clear');
    lacks(await claude.prompt(), TRUNCATION_WARNING);
    contains(claude.sent, 'Tabs, not spaces.');
});

scenario('an old topic that was read comes forward when another is saved', async (home) => {
    const memory = home.memoryOf('app');
    const days = Array.from({ length: 260 }, (_, day) => day);
    const link = (day) => `- [Day ${day}](day-${day}.md) — what happened\n`;

    for (const day of days) {
        const time = Date.now() / 1000 - (days.length - day) * 86400;

        put(`${memory}/day-${day}.md`, topic(`day-${day}`, `Fact ${day}.`));
        fs.utimesSync(`${memory}/day-${day}.md`, time, time);
    }
    await mountWithMemory(home, days.map(link).join(''));
    const claude = await home.start('app');
    contains(await claude.prompt(), '(day-259.md)');
    lacks(claude.sent, '(day-3.md)');
    await claude.read(`${memory}/MEMORY.md`);
    await claude.read(`${memory}/day-3.md`);
    await claude.write(`${memory}/day-260.md`, topic('day-260', 'Fact 260.'));
    await claude.edit(`${memory}/MEMORY.md`, link(259), link(259) + link(260));
    await claude.quit();

    const next = await home.start('app');
    contains(await next.prompt(), '(day-3.md)');
    contains(next.sent, '(day-260.md)');
    lacks(next.sent, '(day-4.md)');
    lacks(next.sent, TRUNCATION_WARNING);
});
