#include "fs/sync/layout.h"

#include "fs/sync/apply.h"
#include "store/base/bytes.h"
#include "store/base/limits.h"

#define FORMAT_MARK "<!-- batonfs sync format "
#define FORMAT 1
#define HEADER_START "<!-- batonfs: from "
#define HEADER_END " -->\n"
#define MAX_HEADER_BYTES 4096
#define MAX_MACHINE_BYTES 40
#define MAX_UNCOMMITTED_BYTES 1024

GBytes *layout_readme(void)
{
    return bytes_from_text(FORMAT_MARK G_STRINGIFY(
        FORMAT) " -->\n"
                "# Handoffs and memory\n\n"
                "batonfs syncs the notes of coding agents through this repository. Each machine "
                "pushes a\n"
                "branch of its own under `machines/`, and merges all the others.\n");
}

gboolean layout_check(GBytes *readme, const char *branch, GError **error)
{
    g_autofree char *text = readme ? bytes_to_text(readme) : NULL;
    guint64 format = text && g_str_has_prefix(text, FORMAT_MARK)
                         ? g_ascii_strtoull(text + strlen(FORMAT_MARK), NULL, 10)
                         : 0;

    if (format == 0)
        return failure(error, ENOTSUP,
                       "the remote's branch machines/%s is not batonfs's; rename it", branch);
    return format <= FORMAT ||
           failure(error, ENOTSUP,
                   "the remote's branch machines/%s is from a newer batonfs; upgrade this one",
                   branch);
}

/* One name that can be read back: '/' becomes '+', and all that is odd is escaped as in a URL. */
static char *folder_name(const char *text)
{
    char *name = g_strdelimit(g_uri_escape_string(text, "/", FALSE), "/", '+');

    if (*name && *name != '.' && strlen(name) <= LIMIT_NAME_BYTES)
        return name;
    g_free(name);
    return NULL;
}

char *layout_folder(const char *project, enum folder_kind kind)
{
    if (!project)
        return g_strdup("no-project/handoffs/");

    g_autofree char *name = checkout_is_remote_key(project) ? folder_name(project) : NULL;
    return name ? g_strconcat("projects/", name, kind == FOLDER_MEMORY ? "/memory/" : "/handoffs/",
                              NULL)
                : NULL;
}

char *layout_agent_folder(const char *agent)
{
    g_autofree char *name = folder_name(agent);

    return name ? g_strconcat("agents/", name, "/memory/", NULL) : NULL;
}

void layout_name_clear(struct layout_name *parsed)
{
    g_clear_pointer(&parsed->project, g_free);
}

/* Only the one spelling that this would give the folder counts. */
gboolean layout_parse(const char *name, struct layout_name *parsed)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", 4);

    if (g_strv_length(parts) < 3)
        return FALSE;

    gboolean is_project = g_str_equal(parts[0], "projects"),
             is_agent = g_str_equal(parts[0], "agents");
    g_autofree char *owner = g_uri_unescape_string(g_strdelimit(parts[1], "+", '/'), NULL);
    if (!owner)
        return FALSE;
    parsed->kind = is_agent || (is_project && g_str_equal(parts[2], "memory")) ? FOLDER_MEMORY
                                                                               : FOLDER_HANDOFFS;
    parsed->project = is_project ? g_strdup(owner) : NULL;

    g_autofree char *folder =
        is_agent ? layout_agent_folder(owner) : layout_folder(parsed->project, parsed->kind);
    if (!folder || !g_str_has_prefix(name, folder))
        return FALSE;
    parsed->path = name + strlen(folder);
    return apply_is_shared_path(parsed->kind, parsed->path);
}

char *layout_machine(const char *name)
{
    char *machine = g_strndup(name && *name ? name : "unknown", MAX_MACHINE_BYTES);

    return g_strcanon(machine, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_", '-');
}

static void add_field(GString *line, const char *key, const char *value)
{
    if (value && *value)
        g_string_append_uri_escaped(g_string_append(line, key), value, "/", TRUE);
}

/* The count, and as many of the files as fit. Nothing if there were none. */
static void add_uncommitted(GString *line, const char *work)
{
    if (!work || !strchr(work, '\n'))
        return;

    g_autofree char *start = g_strndup(work, MAX_UNCOMMITTED_BYTES);
    gsize before = line->len;
    if (strlen(work) > MAX_UNCOMMITTED_BYTES)
        *strrchr(start, '\n') = '\0';
    add_field(line, " uncommitted=", start);
    if (line->len + strlen(HEADER_END) > MAX_HEADER_BYTES)
        g_string_truncate(line, before);
}

GBytes *layout_add_header(const struct layout_header *header, GBytes *text)
{
    GString *line = g_string_new(NULL);

    g_string_printf(line, HEADER_START "time=%" G_GINT64_FORMAT, header->mtime / SECOND);
    add_field(line, " machine=", header->machine);
    add_field(line, " session=", header->session);
    add_field(line, " commit=", header->commit);
    if (header->branch && strlen(header->branch) < MAX_HEADER_BYTES / 4)
        add_field(line, " branch=", header->branch);
    if (header->place && strlen(header->place) < MAX_HEADER_BYTES / 32)
        add_field(line, " place=", header->place);
    add_field(line, " state=", header->held ? "taken" : NULL);
    add_uncommitted(line, header->uncommitted);

    g_autoptr(GBytes) first = g_string_free_to_bytes(g_string_append(line, HEADER_END));
    return bytes_join(first, text);
}

static char *take_field(char **fields, const char *key)
{
    const char *value = g_environ_getenv(fields, key);

    return value ? g_uri_unescape_string(value, NULL) : NULL;
}

static void read_header(const char *line, struct layout_header *header)
{
    g_auto(GStrv) fields = g_strsplit(line, " ", -1);
    g_autofree char *machine = take_field(fields, "machine");
    g_autofree char *time = take_field(fields, "time");
    gint64 seconds = 0;

    header->machine = machine ? layout_machine(machine) : NULL;
    header->session = take_field(fields, "session");
    header->branch = take_field(fields, "branch");
    header->place = take_field(fields, "place");
    header->held = g_strcmp0(g_environ_getenv(fields, "state"), "taken") == 0;
    header->commit = take_field(fields, "commit");
    header->uncommitted = take_field(fields, "uncommitted");
    if (header->commit && header->commit[strspn(header->commit, "0123456789abcdef")])
        g_clear_pointer(&header->commit, g_free);
    if (time && g_ascii_string_to_signed(time, 10, 0, G_MAXINT64 / SECOND, &seconds, NULL))
        header->mtime = seconds * SECOND;
}

GBytes *layout_take_header(GBytes *file, struct layout_header *header)
{
    gsize size;
    const char *data = bytes_data(file, &size);
    const char *newline = memchr(data, '\n', MIN(size, MAX_HEADER_BYTES));
    gsize length = newline ? (gsize)(newline - data) + 1 : 0;
    g_autofree char *line = g_strndup(data, length);

    if (!g_str_has_prefix(line, HEADER_START) || !g_str_has_suffix(line, HEADER_END))
        return g_bytes_ref(file);
    if (header)
        read_header(line, header);
    return g_bytes_new_from_bytes(file, length, size - length);
}

void layout_header_clear(struct layout_header *header)
{
    g_free(header->machine);
    g_free(header->session);
    g_free(header->branch);
    g_free(header->commit);
    g_free(header->uncommitted);
    g_free(header->place);
}
