#include "fs/agents/claude_settings.h"

#include <jansson.h>
#include <sys/stat.h>

#include "store/base/bytes.h"
#include "store/text/utf8.h"

#define MAX_BYTES (4 << 20)

/* NULL unless it is a regular file of JSON: the client may be midway through writing it. */
static json_t *read_json(const char *path)
{
    struct stat info;
    char *data;
    gsize size;

    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode) || info.st_size > MAX_BYTES ||
        !g_file_get_contents(path, &data, &size, NULL))
        return NULL;

    g_autoptr(GBytes) raw = g_bytes_new_take(data, size);
    g_autoptr(GBytes) decoded = text_decode(raw, NULL);
    g_autofree char *text = bytes_to_text(decoded);
    return json_loads(text + strcspn(text, "{"), JSON_DECODE_INT_AS_REAL, NULL);
}

char *claude_settings_memory(const char *path)
{
    json_auto_t *settings = read_json(path);

    return g_strdup(json_string_value(json_object_get(settings, "autoMemoryDirectory")));
}
