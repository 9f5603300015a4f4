/* Preloaded, it puts the clock that batonfs reads $SKEW_DAYS ahead. */
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

int64_t g_get_real_time(void);

int64_t g_get_real_time(void)
{
    const char *days = getenv("SKEW_DAYS");
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return (now.tv_sec + (days ? strtol(days, NULL, 10) * 86400 : 0)) * 1000000 +
           now.tv_nsec / 1000;
}
