// Assertions on long texts, and on what becomes true a moment later.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

const POLL_LIMIT_MS = 15_000;
const SHOWN_CHARACTERS = 3000;

export function contains(text, part) {
    assert.ok(text.includes(part),
        `expected to find: ${part}\nin a text that ends: ${text.slice(-SHOWN_CHARACTERS)}`);
}

export function lacks(text, part) {
    const at = text.indexOf(part);

    assert.ok(at < 0, `expected not to find: ${part}\nin: ` +
        text.substring(at - SHOWN_CHARACTERS / 2, at + SHOWN_CHARACTERS / 2));
}

export function occurrences(text, part) {
    return text.split(part).length - 1;
}

export async function eventually(condition) {
    const deadline = Date.now() + POLL_LIMIT_MS;

    while (!condition()) {
        assert.ok(Date.now() < deadline, `still false: ${condition}`);
        await sleep(20);
    }
}
