// Connects opencode to batonfs: each event goes to batonfs-hook, and its answer to the model.
// `batonfs setup --opencode` installs this file, and keeps it up to date unless you change it.
import { execFile } from "node:child_process";

import type { Plugin } from "@opencode-ai/plugin";

const HOOK = "batonfs-hook opencode";
const TOOLS = new Set(["read", "write", "edit", "apply_patch", "todowrite", "bash"]);

interface Answer {
    systemMessage?: string;
    hookSpecificOutput?: {
        additionalContext?: string;
        permissionDecision?: string;
        permissionDecisionReason?: string;
    };
}

// A hook that is missing or fails has said nothing, so opencode goes on without it.
function runHook(event: object): Promise<Answer> {
    return new Promise((resolve) => {
        const child = execFile("/bin/sh", ["-c", HOOK], { maxBuffer: Infinity },
            (_error, printed) => {
                try {
                    resolve(JSON.parse(printed));
                } catch {
                    resolve({});
                }
            });

        child.stdin?.on("error", () => {}).end(JSON.stringify(event));
    });
}

export const Batonfs: Plugin = async ({ client, directory }) => {
    const created = new Set<string>();
    const roots = new Map<string, string>();
    // What each session was told at its start. It goes with every request, and so must not change.
    const openings = new Map<string, Promise<string | undefined>>();

    // A subagent works in the session that started it.
    async function rootOf(id: string): Promise<string> {
        const known = roots.get(id);

        if (known)
            return known;

        const parent = (await client.session.get({ path: { id } })).data?.parentID;
        const root = parent ? await rootOf(parent) : id;
        roots.set(id, root);
        return root;
    }

    async function tell(name: string, id: string, details: object = {}) {
        const root = await rootOf(id);
        const answer = await runHook({
            hook_event_name: name,
            session_id: root,
            agent_id: root === id ? undefined : id,
            cwd: directory,
            ...details,
        });

        if (answer.systemMessage)
            client.tui.showToast({ body: { message: answer.systemMessage, variant: "info" } })
                .catch(() => {});
        return answer.hookSpecificOutput ?? {};
    }

    function start(id: string, source: string): void {
        openings.set(id, tell("SessionStart", id, { source }).then((told) => told.additionalContext));
    }

    async function end(id: string): Promise<void> {
        if (openings.delete(id))
            await tell("SessionEnd", id);
    }

    return {
        async "event"({ event }) {
            if (event.type === "session.created")
                created.add(event.properties.info.id);
            else if (event.type === "session.deleted")
                await end(event.properties.info.id);
            else if (event.type === "session.compacted" && openings.has(event.properties.sessionID))
                start(event.properties.sessionID, "compact");
        },

        async "dispose"() {
            await Promise.all([...openings.keys()].map(end));
        },

        async "chat.message"({ sessionID }, { parts }) {
            if (await rootOf(sessionID) !== sessionID)
                return;
            if (!openings.has(sessionID))
                start(sessionID, created.has(sessionID) ? "startup" : "resume");
            await openings.get(sessionID);

            const typed = parts.filter((part) => part.type === "text").find((part) => !part.synthetic);
            const told = typed && await tell("UserPromptSubmit", sessionID, { prompt: typed.text });
            // Parts are in the order of their ids, and the user is not shown a synthetic one.
            if (typed && told?.additionalContext)
                parts.push({ ...typed, id: `${typed.id}b`, text: told.additionalContext, synthetic: true });
        },

        async "experimental.chat.system.transform"({ sessionID }, { system }) {
            const opening = sessionID && await openings.get(await rootOf(sessionID));

            if (opening)
                system.push(opening);
        },

        async "experimental.session.compacting"({ sessionID }, { context }) {
            const told = await tell("PreCompact", sessionID);

            if (told.additionalContext)
                context.push(told.additionalContext);
        },

        async "shell.env"({ sessionID }, { env }) {
            if (sessionID)
                env.OPENCODE_SESSION_ID = await rootOf(sessionID);
        },

        async "tool.execute.before"({ tool, sessionID }, { args }) {
            if (!TOOLS.has(tool))
                return;

            const told = await tell("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
            if (told.permissionDecision === "deny")
                throw new Error(told.permissionDecisionReason);
        },

        async "tool.execute.after"({ tool, sessionID, args }, result) {
            if (!TOOLS.has(tool))
                return;

            const told = await tell("PostToolUse", sessionID,
                { tool_name: tool, tool_input: args, tool_response: result });
            if (told.additionalContext)
                result.output += `\n\n${told.additionalContext}`;
        },
    };
};
