// The model APIs of the other clients, on loopback. As in model.mjs, a request stays open until
// the test answers it.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

// The text in a part of a request, whatever its shape.
function textOf(value) {
    if (typeof value === 'string')
        return value;
    return value?.text ?? Object.values(value ?? {}).map(textOf).filter(Boolean).join('\n');
}

class Request {
    #response;

    constructor(body, response) {
        this.body = body;
        this.#response = response;
        // At once, or a client that is kept waiting for a minute asks again.
        response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    }

    stream(...events) {
        for (const event of events) {
            const data = typeof event === 'string' ? event : JSON.stringify(event);

            this.#response.write(`data: ${data}\n\n`);
        }
        this.#response.end();
    }

    // Returns the id under which a later request carries the result.
    call(name, input) {
        const id = `call_${randomUUID().slice(0, 8)}`;

        this.callAs(id, name, input);
        return id;
    }
}

// OpenAI's Responses API, for Codex.
class ResponsesRequest extends Request {
    // A request for a title offers tools too, and asks for JSON.
    get isTurn() {
        return !this.body.text?.format;
    }

    get text() {
        const items = this.body.input.filter((item) => item.content || item.output);

        return textOf([this.body.instructions, items.map((item) => item.content ?? item.output)]);
    }

    resultOf(id) {
        const result = this.body.input.find((item) => item.call_id === id && 'output' in item);

        return result && textOf(result.output);
    }

    say(text) {
        const content = [{ type: 'output_text', text }];

        this.#answer({ type: 'message', role: 'assistant', content });
    }

    // A tool that takes free text is given a string.
    callAs(id, name, input) {
        const [tool, namespace] = name.split('.').reverse();
        const call = typeof input === 'string'
            ? { type: 'custom_tool_call', input }
            : { type: 'function_call', arguments: JSON.stringify(input) };

        this.#answer({ ...call, call_id: id, name: tool, namespace });
    }

    #answer(item) {
        const response = { id: `resp_${randomUUID()}` };

        this.stream({ type: 'response.created', response },
            { type: 'response.output_item.done', item }, { type: 'response.completed', response });
    }
}

// OpenAI's Chat Completions API, for opencode and Copilot CLI.
class ChatRequest extends Request {
    get isTurn() {
        return this.body.tools?.length > 0;
    }

    get text() {
        return textOf(this.body.messages.map((message) => message.content));
    }

    resultOf(id) {
        const result = this.body.messages.find((message) => message.tool_call_id === id);

        return result && textOf(result.content);
    }

    say(content) {
        this.#answer({ content }, 'stop');
    }

    callAs(id, name, input) {
        const call = { name, arguments: JSON.stringify(input) };

        this.#answer({ tool_calls: [{ index: 0, id, type: 'function', function: call }] },
            'tool_calls');
    }

    #answer(delta, reason) {
        const chunk = { id: randomUUID(), object: 'chat.completion.chunk', model: this.body.model };
        const usage = { prompt_tokens: 10, completion_tokens: 1, total_tokens: 11 };

        this.stream({ ...chunk, choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
            { ...chunk, usage, choices: [{ index: 0, delta: {}, finish_reason: reason }] },
            '[DONE]');
    }
}

class GeminiRequest extends Request {
    get isTurn() {
        return this.body.tools?.some((tool) => tool.functionDeclarations?.length > 0);
    }

    get #parts() {
        return this.body.contents.flatMap((content) => content.parts);
    }

    get text() {
        return textOf([this.body.systemInstruction,
            this.#parts.map((part) => part.text ?? part.functionResponse?.response)]);
    }

    resultOf(id) {
        const result = this.#parts.find((part) => part.functionResponse?.id.endsWith(id));

        return result && textOf(result.functionResponse.response);
    }

    say(text) {
        this.#answer({ text });
    }

    callAs(id, name, args) {
        this.#answer({ functionCall: { id, name, args } });
    }

    #answer(part) {
        const content = { role: 'model', parts: [part] };

        this.stream({ candidates: [{ content, finishReason: 'STOP' }] });
    }
}

const ENDPOINTS = [
    ['/responses', ResponsesRequest],
    ['/chat/completions', ChatRequest],
    [':streamGenerateContent', GeminiRequest],
];

// Resolves to a listening server that passes each Request to `onRequest`.
export async function serveOtherModels(onRequest) {
    const server = createServer(async (request, response) => {
        const [, Kind] = ENDPOINTS.find(([ending]) => request.url.includes(ending)) ?? [];

        if (Kind && request.method === 'POST')
            onRequest(new Kind(await json(request), response));
        else
            response.writeHead(404).end();
    });

    await once(server.listen(0, '127.0.0.1'), 'listening');
    return server;
}
