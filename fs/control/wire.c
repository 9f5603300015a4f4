#include "fs/control/wire.h"

#include "store/base/bytes.h"
#include "store/base/limits.h"
#include "store/text/utf8.h"

const char *wire_command_key(const char *command)
{
    return g_str_equal(command, "unmount") || g_str_equal(command, "hook") ? "command" : "command2";
}

json_t *wire_from_bytes(GBytes *bytes)
{
    gsize size;
    const char *data = bytes_data(bytes, &size);
    g_autofree char *encoded = g_base64_encode((const guchar *)data, size);

    return json_string(encoded);
}

json_t *wire_from_string(const char *string)
{
    if (!string)
        return json_null();
    g_autoptr(GBytes) bytes = bytes_from_text(string);
    return wire_from_bytes(bytes);
}

GBytes *wire_get_bytes(const json_t *object, const char *key)
{
    gsize size;
    guchar *data = g_base64_decode(wire_get_text(object, key), &size);

    return g_bytes_new_take(data, size);
}

char *wire_get_string(const json_t *object, const char *key)
{
    if (!json_is_string(json_object_get(object, key)))
        return NULL;
    g_autoptr(GBytes) bytes = wire_get_bytes(object, key);
    return bytes_to_text(bytes);
}

json_t *wire_from_text(const char *text)
{
    if (!text)
        return json_null();
    if (g_utf8_validate(text, -1, NULL))
        return json_string(text);
    g_autofree char *escaped = text_escape(text);
    return json_string(escaped);
}

const char *wire_get_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : "";
}

json_t *wire_new_with_path(const char *path)
{
    return json_pack("{s:o, s:o}", "path", wire_from_text(path), "_path", wire_from_string(path));
}

char *wire_get_path(const json_t *object)
{
    g_autoptr(GBytes) bytes = wire_get_bytes(object, "_path");

    return bytes_to_text(bytes);
}

json_t *wire_from_time(gint64 time)
{
    g_autoptr(GDateTime) date = time ? g_date_time_new_from_unix_utc(time / SECOND) : NULL;
    g_autofree char *text = date ? g_date_time_format_iso8601(date) : NULL;

    return wire_from_text(text);
}

gint64 wire_get_time(const json_t *object, const char *key)
{
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(wire_get_text(object, key), NULL);

    return date ? g_date_time_to_unix(date) * SECOND : 0;
}

gint64 wire_get_number(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

gboolean wire_get_flag(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);

    return json_is_true(value);
}

json_t *wire_from_error(const GError *error)
{
    return json_pack("{s:o, s:i}", "error", wire_from_text(error->message), "code", error->code);
}

gboolean wire_check(const json_t *reply, GError **error)
{
    if (!json_object_get(reply, "error"))
        return TRUE;
    return failure(error, (int)wire_get_number(reply, "code"), "%s", wire_get_text(reply, "error"));
}

static int append_text(const char *text, size_t size, void *line)
{
    g_string_append_len(line, text, (gssize)size);
    return 0;
}

GString *wire_encode(const json_t *message)
{
    GString *line = g_string_new(NULL);

    json_dump_callback(message, append_text, line, JSON_COMPACT | JSON_ENSURE_ASCII);
    return g_string_append_c(line, '\n');
}

json_t *wire_decode(const char *line, gsize size, GError **error)
{
    g_autoptr(json_t) message = json_loadb(line, size, 0, NULL);

    if (!json_is_object(message)) {
        error_set(error, EPROTO, "a message on the control socket is not a JSON object");
        return NULL;
    }
    return g_steal_pointer(&message);
}
