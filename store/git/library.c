#include "store/git/library.h"

#include <git2.h>
#include <pthread.h>

static void start(void)
{
    git_libgit2_init();
}

void git_library_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, start);
}
