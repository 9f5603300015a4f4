// A client that has only ~/.claude and its repository, each at another path.
import { contains, lacks } from './checks.mjs';
import { scenario } from './home.mjs';

scenario('a client in a container takes and leaves the handoffs of its project', async (home) => {
    await home.mount();
    await home.session('user', 'shop', 'batonfs setup --claude-md --hooks --login none');
    await home.handOff('shop', '# Fix login\nThe cookie expires early.\n');
    await home.handOff('blog', '# CSV export\nStream the rows.\n');

    const claude = await home.startInContainer('shop');
    const sent = await claude.prompt();
    contains(sent, 'The cookie expires early.');
    lacks(sent, 'Stream the rows.');
    lacks(sent, 'batonfs-hook');
    await claude.write('/home/dev/.claude/handoffs/search.md', '# Add search\nIndex the titles.\n');
    await claude.quit();

    lacks(await home.session('other', 'blog', 'cat "$1"', home.latest), 'Index the titles.');
    contains(await home.session('next', 'shop', 'cat "$1"', home.latest), 'Index the titles.');
});
