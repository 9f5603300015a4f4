// A test's own home: its folders, its server and its clients, all gone when the test ends.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

import { Agents } from './agent.mjs';
import { eventually } from './checks.mjs';
import { Claude } from './claude.mjs';

const TIME_LIMIT_MS = 240_000;

// A process's start time is known to a clock tick, so keep handoffs a few ticks before it.
const TICKS_MS = 50;

assert.equal(process.env.SOURCE_DIR, '/run/sandbox/source',
    'These tests mount over ~/.claude. Run them with tests/client/run.');

export function isMounted(folder) {
    return fs.readFileSync('/proc/self/mountinfo', 'utf8').includes(` ${folder} `);
}

export function put(path, text) {
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, text);
}

class Home {
    path = fs.mkdtempSync('/home/tester/home-');
    handoffs = `${this.path}/.claude/handoffs`;
    latest = `${this.handoffs}/latest.md`;

    #environment = { ...process.env, HOME: this.path };
    #clients = [];
    #agents = new Agents(this.path);
    #mounted = false;

    async #run(program, args, options = {}) {
        const { stdout } =
            await promisify(execFile)(program, args, { env: this.#environment, ...options });

        return stdout;
    }

    // The folder of a repository whose history is its own, made on first use.
    async project(name) {
        const folder = `${this.path}/${name}`;
        const author = ['-c', 'user.name=Tester', '-c', 'user.email=tester@example.org'];

        if (!fs.existsSync(folder)) {
            await this.#run('git', ['init', '-q', '-b', 'main', folder]);
            await this.#run('git', [...author, 'commit', '--allow-empty', '-m', name],
                { cwd: folder });
        }
        return folder;
    }

    memoryOf(project) {
        const slug = `${this.path}/${project}`.replace(/[^A-Za-z0-9]/g, '-');

        return `${this.path}/.claude/projects/${slug}/memory`;
    }

    importLatest() {
        put(`${this.path}/.claude/CLAUDE.md`, '@~/.claude/handoffs/latest.md\n');
    }

    // The hooks that batonfs ships, and variables for the client.
    useHooks(env = {}) {
        const template = `${process.env.SOURCE_DIR}/packaging/templates/hooks.json`;

        put(`${this.path}/.claude/settings.json`,
            JSON.stringify({ ...JSON.parse(fs.readFileSync(template, 'utf8')), env }));
    }

    async mount() {
        await this.#run('batonfs', ['mount']);
        this.#mounted = true;
        assert.ok(isMounted(this.handoffs));
    }

    // Mounts, and connects all five clients. Codex's sandbox may write to these folders.
    async connect(...writable) {
        put(`${this.path}/.codex/config.toml`, '[sandbox_workspace_write]\n' +
            `writable_roots = ${JSON.stringify([this.handoffs, ...writable])}\n`);
        await this.mount();
        await this.#run('batonfs', ['setup', '--claude', '--codex', '--gemini', '--opencode',
            '--copilot', '--login', 'none']);
    }

    // Runs a script in the project as a named session, and resolves to what it printed.
    async session(name, project, script, ...args) {
        return this.#run('sh', ['-ec', script, name, ...args], {
            cwd: await this.project(project),
            env: { ...this.#environment, BATONFS_SESSION: name },
        });
    }

    // Leaves a handoff from an earlier session in the project.
    async handOff(project, text, path = this.latest) {
        await this.session('earlier', project, 'printf %s "$1" >"$2"', text, path);
        await sleep(TICKS_MS);
    }

    // Clients that start from now on are in this named session.
    nameSession(name) {
        this.#environment.BATONFS_SESSION = name;
    }

    async start(project, ...args) {
        const claude = await Claude.start(await this.project(project), this.#environment, args);

        this.#clients.push(claude);
        return claude;
    }

    // As docs/containers.md has it: with its own pids and home, and without batonfs.
    async startInContainer(project) {
        const wrapper = [
            'bwrap', '--unshare-pid', '--die-with-parent', '--proc', '/proc', '--dev', '/dev',
            '--tmpfs', '/tmp', '--setenv', 'HOME', '/home/dev', '--chdir', '/workspaces/app',
            '--bind', `${this.path}/.claude`, '/home/dev/.claude',
            '--bind', await this.project(project), '/workspaces/app',
            ...['/usr', '/bin', '/lib', '/lib64', '/etc', `${process.env.BUILD_DIR}/node_modules`]
                .flatMap((folder) => ['--ro-bind-try', folder, folder]),
        ];
        const claude = await Claude.start('/', this.#environment, [], wrapper);

        this.#clients.push(claude);
        return claude;
    }

    // Codex, Gemini CLI, opencode or Copilot CLI, by its command's name. See agent.mjs.
    async run(client, project, options = {}) {
        return this.#agents.start(client, await this.project(project), this.#environment, options);
    }

    // The texts of the handoffs, sorted. This process sees every project's, and consumes nothing.
    #texts(isWanted) {
        return fs.readdirSync(this.handoffs)
            .filter((name) => name.endsWith('.md') && isWanted(name))
            .map((name) => fs.readFileSync(`${this.handoffs}/${name}`, 'utf8'))
            .sort();
    }

    get pending() {
        return this.#texts((name) => !name.endsWith('_done.md'));
    }

    get consumed() {
        return this.#texts((name) => name.endsWith('_done.md'));
    }

    async cleanUp() {
        await Promise.all(this.#clients.map((claude) => claude.kill()));
        await this.#agents.stop();
        if (this.#mounted) {
            const status = JSON.parse(await this.#run('batonfs', ['status', '--json']));

            await this.#run('batonfs', ['unmount']);
            // A sanitizer reports leaks as the process exits.
            for (const pid of [status.server_pid, status.supervisor_pid])
                await eventually(() => !fs.existsSync(`/proc/${pid}`));
        }
        fs.rmSync(this.path, { recursive: true });
    }
}

export function scenario(name, play) {
    test(name, { timeout: TIME_LIMIT_MS }, (context) => {
        const home = new Home();

        context.after(() => home.cleanUp());
        return play(home);
    });
}
