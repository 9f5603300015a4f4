/*
 * Handoffs through a client's hook: the automatic load at a start, the prompt's choice, a read that
 * showed only a part, and the end of a session.
 *
 * A client that loads latest.md by itself is not given the text a second time. If that load is
 * still to come, as it is after /clear, the hook only makes the choice, and the load repeats it.
 * A new client's first import races with its hook, so one is always expected. If none has come by
 * the first prompt, the text is given then.
 */
#pragma once

#include "fs/core/feature.h"

hook_ask_func handoffs_hook_ask;
hook_answer_func handoffs_hook_answer;
