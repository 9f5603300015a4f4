#include "fs/caller/caller.h"

#include "fs/caller/repo_query.h"

#define NAME_MAX_CHARACTERS 80

struct caller *caller_new(void)
{
    return g_atomic_rc_box_new0(struct caller);
}

struct caller *caller_ref(struct caller *caller)
{
    return g_atomic_rc_box_acquire(caller);
}

static void caller_clear(gpointer data)
{
    struct caller *caller = data;

    g_free(caller->process);
    g_free(caller->program);
    g_free(caller->session);
    g_free(caller->label);
    g_free(caller->owner);
    g_free(caller->named_client);
    g_free(caller->folder);
    checkout_free(caller->checkout);
    repo_query_unref(caller->for_reading);
    repo_query_unref(caller->for_writing);
    g_datalist_clear(&caller->kept);
}

void caller_unref(struct caller *caller)
{
    if (caller)
        g_atomic_rc_box_release_full(caller, caller_clear);
}

struct caller *caller_copy(const struct caller *caller)
{
    struct caller *copy = (struct caller *)g_atomic_rc_box_dup(sizeof *caller, caller);
    char **strings[] = {&copy->process, &copy->program,      &copy->session, &copy->label,
                        &copy->owner,   &copy->named_client, &copy->folder};

    for (gsize i = 0; i < G_N_ELEMENTS(strings); i++)
        *strings[i] = g_strdup(*strings[i]);
    copy->checkout = checkout_copy(caller->checkout);
    copy->registered = FALSE;
    copy->for_reading = copy->for_writing = NULL;
    copy->kept = NULL;
    return copy;
}

char *caller_printable(const char *name)
{
    g_autofree char *escaped =
        g_uri_escape_string(name, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH " #[]?", TRUE);

    if (g_utf8_strlen(escaped, -1) <= NAME_MAX_CHARACTERS)
        return g_steal_pointer(&escaped);

    g_autofree char *start = g_utf8_substring(escaped, 0, NAME_MAX_CHARACTERS);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    return g_strdup_printf("%s-%.12s", start, hash);
}

void caller_set_agent_id(struct caller *caller, const char *client, const char *id)
{
    g_autofree char *shown = id ? caller_printable(id) : NULL;

    g_free(caller->label);
    g_free(caller->session);
    caller->provisional = !id;
    caller->label = g_strdup(client);
    caller->session = g_strconcat(client, ":", id ? shown : caller->owner, NULL);
}
