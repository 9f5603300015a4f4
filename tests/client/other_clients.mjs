// How Codex, Gemini CLI, opencode and Copilot CLI are pointed at a scripted model and started, and
// what their tools are called. Nothing here connects one to batonfs: `batonfs setup` does that.
//
//   configure()   prepares the home, and returns variables for the client
//   oneShot       the arguments before the prompt
//   permissive    the arguments with which it asks for no approval
//   firstChoice() what to answer, if its terminal is going to start with a question
//   ready         what its terminal shows once it takes a prompt
//   clear         the command that starts a new conversation there
//   tools         from what the model wants to do, to a tool's name and input
import fs from 'node:fs';

const CACHE = '/home/tester/cache'; // outlasts a test, since Copilot unpacks 235 MB into it

function put(folder, name, text) {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(`${folder}/${name}`, text);
}

function readOr(file, otherwise) {
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : otherwise;
}

// Codex's sandbox looks for the source of the bind mount at /tmp, which tests/sandbox hides.
function provideSourceOfTmp() {
    const mounts = fs.readFileSync('/proc/self/mountinfo', 'utf8').split('\n');
    const source = mounts.map((line) => line.split(' ')).findLast((row) => row[4] === '/tmp')[3];

    if (source.startsWith('/var/tmp/'))
        fs.mkdirSync(`${source}/codex-daemon-${process.getuid()}`, { recursive: true });
}

// Codex's model has one tool, which runs JavaScript that calls the others.
function script(tool, input, member = '') {
    return ['exec', `text((await tools.${tool}(${JSON.stringify(input)}))${member})`];
}

const codex = {
    configure(home, project, url) {
        const provider = `name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY"`;
        const head = 'model_provider = "mock"\ncheck_for_update_on_startup = false\n' +
            `model_providers.mock = { ${provider}, wire_api = "responses" }\n` +
            'analytics.enabled = false\nfeedback.enabled = false\n';
        const trust = `\n[projects."${project}"]\ntrust_level = "trusted"\n`;
        const old = readOr(`${home}/.codex/config.toml`, '');

        put(`${home}/.codex`, 'config.toml', (old.includes(url) ? '' : head) + old +
            (old.includes(`"${project}"]`) ? '' : trust));
        provideSourceOfTmp();
        return { MOCK_KEY: 'dummy' };
    },
    oneShot: ['exec', '--dangerously-bypass-hook-trust'],
    permissive: [], // its sandbox stays on
    firstChoice: (home) => fs.existsSync(`${home}/.codex/hooks.json`) &&
        !readOr(`${home}/.codex/config.toml`, '').includes('hooks.state') && /Trust all/,
    ready: /for shortcuts/,
    clear: '/new',
    choiceAfterClear: /Use current/,
    tools: {
        delegate: (message) => ['collaboration.spawn_agent',
            { task_name: `part_${Date.now()}`, message }],
        bash: (cmd) => script('exec_command', { cmd }, '.output'),
        read: (path) => codex.tools.bash(`cat '${path}'`),
        write(path, text) {
            const lines = text.replace(/\n$/, '').replace(/^/gm, '+');
            const patch = `*** Begin Patch\n*** Add File: ${path}\n${lines}\n*** End Patch\n`;

            return script('apply_patch', patch);
        },
    },
};

const gemini = {
    configure(home, project, url) {
        const old = readOr(`${home}/.gemini/settings.json`, '{}');
        const ours = JSON.stringify({
            security: { auth: { selectedType: 'gemini-api-key' } },
            privacy: { usageStatisticsEnabled: false },
            general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        }).slice(0, -1);
        const comma = old.includes('"') ? ',' : '';

        // As text, since the file may have comments.
        if (!old.includes('gemini-api-key'))
            put(`${home}/.gemini`, 'settings.json', old.replace('{', ours + comma));
        put(CACHE, 'trusted.json', JSON.stringify({ '/home/tester': 'TRUST_FOLDER' }));
        return {
            GEMINI_CLI_TRUSTED_FOLDERS_PATH: `${CACHE}/trusted.json`,
            GEMINI_API_KEY: 'dummy',
            GEMINI_MODEL: 'gemini-3-pro-preview',
            GOOGLE_GEMINI_BASE_URL: url,
            NODE_COMPILE_CACHE: `${CACHE}/node`,
        };
    },
    oneShot: ['-p'],
    permissive: ['--approval-mode', 'yolo', '--include-directories', '/home/tester'],
    ready: /Type your message/,
    clear: '/clear',
    tools: {
        delegate: (prompt) => ['invoke_agent', { agent_name: 'generalist', prompt }],
        report: (response) => ['complete_task', { result: { response } }],
        bash: (command) => ['run_shell_command', { command }],
        read: (path) => ['read_file', { file_path: path }],
        write: (path, content) => ['write_file', { file_path: path, content }],
    },
};

const opencode = {
    configure: (home, project, url) => ({
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
            model: 'mock/scripted',
            provider: {
                mock: {
                    npm: '@ai-sdk/openai-compatible',
                    options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
                    models: { scripted: {} },
                },
            },
        }),
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        OPENCODE_DISABLE_AUTOUPDATE: '1',
        OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
        npm_config_offline: 'true',
    }),
    oneShot: ['run'],
    permissive: ['--auto'],
    ready: /Ask anything/,
    clear: '/new',
    tools: {
        delegate: (prompt) => ['task', { description: 'Help', subagent_type: 'general', prompt }],
        bash: (command) => ['bash', { command, description: 'Run' }],
        read: (filePath) => ['read', { filePath }],
        write: (filePath, content) => ['write', { filePath, content }],
    },
};

const copilot = {
    configure(home, project, url) {
        if (!fs.existsSync(`${home}/.copilot/config.json`))
            put(`${home}/.copilot`, 'config.json', JSON.stringify({ trustedFolders: [home] }));
        return {
            COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
            COPILOT_PROVIDER_API_KEY: 'dummy',
            COPILOT_MODEL: 'gpt-4.1',
            COPILOT_OFFLINE: 'true',
            COPILOT_AUTO_UPDATE: 'false',
            XDG_CACHE_HOME: CACHE,
        };
    },
    oneShot: ['-p'],
    permissive: ['--allow-all'],
    ready: /commands/,
    clear: '/clear',
    tools: {
        delegate: (prompt) =>
            ['task', { name: 'help', description: 'Help', agent_type: 'general-purpose', prompt }],
        bash: (command) => ['bash', { command, description: 'Run' }],
        read: (path) => ['view', { path }],
        write: (path, text) => ['create', { path, file_text: text }],
    },
};

export const CLIENTS = { codex, gemini, opencode, copilot };
