// A Messages API on loopback whose model is played by the test. The client's request stays open
// until the test answers it, so the test decides when each client takes its next step.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

function textOf(content) {
    if (!Array.isArray(content))
        return content ?? '';
    return content.map((block) => block.text ?? textOf(block.content)).join('\n');
}

// One request: all that the model is sent, and the means to answer it once.
export class Request {
    #body;
    #response;

    constructor(body, response) {
        this.#body = body;
        this.#response = response;
    }

    // The client's own errands, such as naming the session, offer none.
    get offersTools() {
        return this.#body.tools?.length > 0;
    }

    // The system prompt and the conversation, without the model's own tool calls.
    get text() {
        const messages = this.#body.messages.map((message) => message.content);

        return [this.#body.system, ...messages].map(textOf).join('\n');
    }

    resultOf(callId) {
        const result = this.#body.messages
            .flatMap((message) => message.content)
            .find((block) => block.tool_use_id === callId);

        return result && { text: textOf(result.content), failed: Boolean(result.is_error) };
    }

    say(text) {
        this.#stream({ type: 'text', text: '' }, { type: 'text_delta', text }, 'end_turn');
    }

    // Returns the id under which a later request carries the result.
    call(name, input) {
        const id = `toolu_${randomUUID()}`;
        const delta = { type: 'input_json_delta', partial_json: JSON.stringify(input) };

        this.#stream({ type: 'tool_use', id, name, input: {} }, delta, 'tool_use');
        return id;
    }

    #stream(block, delta, stopReason) {
        const usage = { input_tokens: 10, output_tokens: 1 };
        const message = {
            id: `msg_${randomUUID()}`,
            type: 'message',
            role: 'assistant',
            model: this.#body.model,
            content: [],
            stop_reason: null,
            usage,
        };
        const events = [
            { type: 'message_start', message },
            { type: 'content_block_start', index: 0, content_block: block },
            { type: 'content_block_delta', index: 0, delta },
            { type: 'content_block_stop', index: 0 },
            { type: 'message_delta', delta: { stop_reason: stopReason }, usage },
            { type: 'message_stop' },
        ];

        this.#response.writeHead(200, { 'content-type': 'text/event-stream' });
        for (const event of events)
            this.#response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
        this.#response.end();
    }
}

// Resolves to a listening server that passes each Request for a message to `onRequest`.
export async function serveModel(onRequest) {
    const server = createServer(async (request, response) => {
        if (request.url.split('?')[0] === '/v1/messages') {
            onRequest(new Request(await json(request), response));
        } else {
            // Only count_tokens minds what the answer is.
            response.writeHead(200, { 'content-type': 'application/json' });
            response.end(JSON.stringify({ input_tokens: 10 }));
        }
    });

    await once(server.listen(0, '127.0.0.1'), 'listening');
    return server;
}
