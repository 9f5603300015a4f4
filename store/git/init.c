#include "store/git/init.h"

#include <git2.h>
#include <pthread.h>

static void start(void)
{
    git_libgit2_init();
    /* Otherwise a power cut could leave an empty object in the sync repository. */
    git_libgit2_opts(GIT_OPT_ENABLE_FSYNC_GITDIR, 1);
}

void git_library_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, start);
}
