/* The service manager's readiness protocol, as sd_notify(3) describes it. */
#pragma once

#include <glib.h>

/* Whether a service manager waits to hear from this process. */
gboolean service_is_expected(void);

/* For a process that leaves its caller: whoever waits is waiting for the caller. */
void service_forget(void);

/* Says that every folder is served or has failed. Does nothing if no one waits. */
void service_ready(void);
