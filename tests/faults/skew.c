/* Preloaded, it puts the clock that batonfs reads $SKEW_DAYS ahead. */
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int64_t g_get_real_time(void);

/* This also tells when a process started. The coarse clock stays that of the kernel's file times.
 */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
int clock_gettime(clockid_t clock, struct timespec *now)
{
    const char *days = clock == CLOCK_REALTIME ? getenv("SKEW_DAYS") : NULL;
    int result = (int)syscall(SYS_clock_gettime, clock, now);

    if (result == 0 && days)
        now->tv_sec += strtol(days, NULL, 10) * 86400;
    return result;
}

int64_t g_get_real_time(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}
