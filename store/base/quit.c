#include "store/base/quit.h"

#include <unistd.h>

/* Defined only under LeakSanitizer, which would otherwise look from an exit handler. */
void __lsan_do_leak_check(void) __attribute__((weak));

void quit(int status)
{
    if (__lsan_do_leak_check)
        __lsan_do_leak_check();
    _exit(status);
}
