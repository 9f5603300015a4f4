#include "store/git/spellings.h"

#include "store/base/bytes.h"
#include "store/git/ssh_config.h"
#include "store/git/url.h"

/* The system's, the user's and the repository's. One that is missing or damaged says nothing. */
static git_config *all_settings(const struct remote_url *remote, struct file_stamps *file_stamps)
{
    const char *xdg = g_getenv("XDG_CONFIG_HOME");
    const struct {
        const char *folder, *name;
        git_config_level_t level;
    } files[] = {
        {"/etc", "gitconfig", GIT_CONFIG_LEVEL_SYSTEM},
        {xdg && *xdg ? xdg : remote->home, xdg && *xdg ? "git/config" : ".config/git/config",
         GIT_CONFIG_LEVEL_XDG},
        {remote->home, ".gitconfig", GIT_CONFIG_LEVEL_GLOBAL},
        {remote->common_dir, "config", GIT_CONFIG_LEVEL_LOCAL},
    };
    git_config *config;

    if (git_config_new(&config) != 0)
        return NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(files[i].folder, files[i].name, NULL);

        file_stamps_note(file_stamps, path, NULL);
        git_config_add_file_ondisk(config, path, files[i].level, remote->repository->library, 0);
    }
    return config;
}

/* By the rule url.BASE.insteadOf with the longest match. */
static char *rewrite(const struct remote_url *remote, struct file_stamps *file_stamps)
{
    g_autoptr(git_config) config = all_settings(remote, file_stamps);
    g_autoptr(git_config_iterator) entries = NULL;
    char *url = g_strdup(remote->url);
    git_config_entry *entry;
    gsize longest = 0;

    if (!config || git_config_iterator_new(&entries, config) != 0)
        return url;
    while (git_config_next(&entry, entries) == 0) {
        if (!entry->value || !g_pattern_match_simple("url.*.insteadof", entry->name) ||
            !g_str_has_prefix(remote->url, entry->value) || strlen(entry->value) <= longest)
            continue;
        longest = strlen(entry->value);
        text_replace(&url, g_strdup_printf("%.*s%s",
                                           (int)(strlen(entry->name) - strlen("url..insteadof")),
                                           entry->name + strlen("url."), remote->url + longest));
    }
    return url;
}

/* Normalised, with the host that ssh would call. */
static char *past_ssh_alias(const char *url, const struct remote_url *remote,
                            struct file_stamps *file_stamps)
{
    g_autofree char *alias = url_ssh_host(url);
    g_autofree char *host = alias ? ssh_config_host_name(alias, remote->home, file_stamps) : NULL;
    g_autofree char *normal = url_normalise(url, remote->root);

    if (!host)
        return g_steal_pointer(&normal);

    g_autofree char *real = g_strdup_printf(strchr(host, ':') ? "ssh://[%s]%s" : "ssh://%s%s", host,
                                            normal + strcspn(normal, "/"));
    return url_normalise(real, remote->root);
}

/* Not a path, an address or a single word, which mean something else on each machine. */
static gboolean has_domain(const char *normal)
{
    g_autofree char *host = g_strndup(normal, strcspn(normal, "/"));

    return strchr(host, '.') && !g_hostname_is_ip_address(host);
}

/*
 * A shorthand gives way to what it stands for. A rule that leads a domain elsewhere, or a host to
 * an address, is only this machine's way there, as by a mirror or a tunnel.
 */
struct spellings spellings_find(const struct remote_url *remote, struct file_stamps *file_stamps)
{
    g_autofree char *written = url_normalise(remote->url, remote->root);
    g_autofree char *rewritten = rewrite(remote, file_stamps);
    const char *named = has_domain(written) ? remote->url : rewritten;
    char *common = past_ssh_alias(named, remote, file_stamps);

    if (!has_domain(common))
        text_replace(&common, url_normalise(named, remote->root));
    if (!g_str_equal(common, written))
        return (struct spellings){common, g_steal_pointer(&written)};

    g_autofree char *reached = past_ssh_alias(rewritten, remote, file_stamps);
    return (struct spellings){common,
                              g_str_equal(reached, common) ? NULL : g_steal_pointer(&reached)};
}

void spellings_clear(struct spellings *spellings)
{
    g_free(spellings->common);
    g_free(spellings->other);
}
