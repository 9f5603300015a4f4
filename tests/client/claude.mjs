// One running Claude Code, with the test as both its user and its model.
//
// prompt() begins a turn, the tool methods are the model's steps in it, and finish() ends it.
// A tool's error fails the test, and so does a notice that a file has changed.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { EventEmitter, on, once } from 'node:events';
import { createInterface } from 'node:readline';

import { lacks } from './checks.mjs';
import { serveModel } from './model.mjs';

export const PROGRAM =
    `${process.env.BUILD_DIR}/node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`;
const ARGUMENTS = [
    '--print', '--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json',
    '--permission-mode', 'bypassPermissions',
];
export const ENVIRONMENT = {
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
};

// By default there is no Glob or Grep, and the client stands in for grep and find in its Bash.
export const WITH_SEARCH = '--tools=Bash,Edit,Glob,Grep,Read,Write';

export const CHANGE_NOTICE = 'changed on disk since you last read it';

export class Claude {
    // The id of the conversation, as of the last turn that was finished.
    sessionId;

    #process;
    #server;
    #exit;
    #request; // the one that awaits the model's answer
    #emitter = new EventEmitter();
    #events = on(this.#emitter, 'event');

    // `wrapper` is a command that runs it.
    static async start(cwd, environment, args, wrapper = []) {
        const claude = new Claude();

        await claude.#launch(cwd, environment, [...wrapper, PROGRAM, ...ARGUMENTS, ...args]);
        return claude;
    }

    async #launch(cwd, environment, [program, ...args]) {
        const emit = (event) => this.#emitter.emit('event', event);

        this.#server = await serveModel((request) =>
            request.offersTools ? emit({ type: 'request', request }) : request.say('Done.'));
        this.#process = spawn(program, args, {
            cwd,
            stdio: ['pipe', 'pipe', 'inherit'],
            env: {
                ...environment,
                ...ENVIRONMENT,
                ANTHROPIC_BASE_URL: `http://127.0.0.1:${this.#server.address().port}`,
            },
        });
        createInterface({ input: this.#process.stdout }).on('line', (line) => {
            const message = JSON.parse(line);

            if (message.type === 'result')
                emit(message);
        });
        this.#exit = once(this.#process, 'close').then(([status, signal]) => {
            this.#server.close();
            emit({ type: `exit with ${signal ?? status}` });
            return signal ?? status;
        });
    }

    async #next() {
        const { value: [event] } = await this.#events.next();

        return event;
    }

    async #awaitRequest() {
        const event = await this.#next();

        assert.equal(event.type, 'request', `no request came, but ${JSON.stringify(event)}`);
        this.#request = event.request;
        lacks(this.sent, CHANGE_NOTICE);
    }

    #type(content) {
        const line = JSON.stringify({ type: 'user', message: { role: 'user', content } });

        this.#process.stdin.write(`${line}\n`);
    }

    // All that the model was last sent.
    get sent() {
        return this.#request.text;
    }

    // ---- The user

    // Resolves to what the model is sent.
    async prompt(text = 'Go on.') {
        this.#type(text);
        await this.#awaitRequest();
        return this.sent;
    }

    // Such as /clear. Ends the turn first.
    async command(text) {
        await this.finish();
        this.#type(text);
        await this.#answerUntilResult();
    }

    async quit() {
        await this.finish();
        this.#process.stdin.end();
        assert.equal(await this.#exit, 0);
    }

    async kill() {
        this.#process.kill('SIGKILL');
        await this.#exit;
    }

    // ---- The model

    async finish() {
        if (!this.#request)
            return;
        this.#request.say('Done.');
        this.#request = undefined;
        await this.#answerUntilResult();
    }

    async #answerUntilResult() {
        let event;

        while ((event = await this.#next()).type === 'request')
            event.request.say('Done.');
        assert.equal(event.subtype, 'success', `the turn ended with ${JSON.stringify(event)}`);
        this.sessionId = event.session_id;
    }

    #resultOf(callId, tool) {
        const result = this.#request.resultOf(callId);

        assert.ok(result, `${tool} gave no result`);
        assert.ok(!result.failed, `${tool} failed: ${result.text}`);
        return result.text;
    }

    // Resolves to the result, as the model is sent it.
    async use(tool, input) {
        const callId = this.#request.call(tool, input);

        await this.#awaitRequest();
        return this.#resultOf(callId, `${tool} ${JSON.stringify(input).slice(0, 200)}`);
    }

    // Resolves to the error, as the model is sent it. Success fails the test.
    async fail(tool, input) {
        const callId = this.#request.call(tool, input);

        await this.#awaitRequest();

        const result = this.#request.resultOf(callId);

        assert.ok(result?.failed, `${tool} did not fail: ${result?.text}`);
        return result.text;
    }

    // While `work` runs, the tool methods are a subagent's.
    async delegate(work) {
        const callId = this.#request.call('Agent', {
            description: 'Help',
            prompt: 'Do your part.',
            subagent_type: 'general-purpose',
            run_in_background: false,
        });

        await this.#awaitRequest();
        assert.ok(!this.#request.resultOf(callId), 'no subagent took over');
        await work();
        this.#request.say('Done.');
        await this.#awaitRequest();
        this.#resultOf(callId, 'Agent');
    }

    read(path) {
        return this.use('Read', { file_path: path });
    }

    write(path, content) {
        return this.use('Write', { file_path: path, content });
    }

    edit(path, from, to) {
        return this.use('Edit', { file_path: path, old_string: from, new_string: to });
    }

    glob(path, pattern) {
        return this.use('Glob', { path, pattern });
    }

    grep(path, pattern) {
        return this.use('Grep', { path, pattern, output_mode: 'content' });
    }

    bash(command) {
        return this.use('Bash', { command });
    }
}
