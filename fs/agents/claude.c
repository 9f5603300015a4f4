/* Claude Code. The claude_* files have what it keeps in its folder. */
#include "fs/agents/clients.h"

const struct client claude_client = {
    .name = "claude",
    .commands = {"*/claude", "*/claude-code/cli.js"},
    .executables = {"*/claude", "*/claude.exe", "*/claude/versions/*"},
    .id_variables = {"CLAUDE_CODE_SESSION_ID"},
    .pid_variable = "CLAUDE_PID",
    .hook_variable = "AI_AGENT",
    .hook_value = "*_harness",
    .one_shot = {"-p", "--print"},
    .driven = {"--input-format=stream-json"},
    .resuming = {"-c", "--continue", "-r", "--resume", "--resume=*"},
    .imports = TRUE,
    .has_session_file = TRUE,
    .loads_memory = TRUE,
    .command_bytes = 30000,
    .read_bytes = 75000, /* 25,000 tokens of dense text */
    .hook_bytes = 10000,
};
