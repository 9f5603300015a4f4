/* What a hook's events mean for the session's checkpoint and its claims. See core/feature.h. */
#pragma once

#include "fs/core/feature.h"

hook_ask_func checkpoint_events_ask;
hook_answer_func checkpoint_events_answer;
