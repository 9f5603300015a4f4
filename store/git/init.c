#include "store/git/init.h"

#include <git2.h>
#include <pthread.h>

#define MAX_CACHED_TREE_BYTES ((size_t)1 << 20)

static void start(void)
{
    git_libgit2_init();
    /* Otherwise a power cut could leave an empty object in the sync repository. */
    git_libgit2_opts(GIT_OPT_ENABLE_FSYNC_GITDIR, 1);
    /* By default a folder of a hundred names is unpacked anew for each path that is looked up. */
    git_libgit2_opts(GIT_OPT_SET_CACHE_OBJECT_LIMIT, GIT_OBJECT_TREE, MAX_CACHED_TREE_BYTES);
}

void git_library_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, start);
}
