#include "store/git/namesakes.h"

#include "store/git/name_cache.h"

GPtrArray *namesakes_find(const struct uncommitted_scope *scope, const char *name)
{
    g_autoptr(Repository) repository = repository_open(scope->root, scope->deadline);

    return repository ? name_cache_find(repository, name) : NULL;
}
