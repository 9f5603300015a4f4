/* Starts libgit2, which takes over 10 ms, on first use. Safe from any thread. */
#pragma once

void git_library_start(void);
