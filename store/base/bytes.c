#include "store/base/bytes.h"

GBytes *bytes_from_text(const char *text)
{
    return g_bytes_new(text, strlen(text));
}

char *bytes_to_text(GBytes *bytes)
{
    gsize size;
    const char *data = bytes_data(bytes, &size);

    return g_string_free(g_string_new_len(data, (gssize)size), FALSE);
}

const char *bytes_data(GBytes *bytes, gsize *size)
{
    const char *data = g_bytes_get_data(bytes, size);

    return data ? data : "";
}

GBytes *bytes_join(GBytes *first, GBytes *second)
{
    gsize first_size, second_size;
    const char *first_data = bytes_data(first, &first_size);
    const char *second_data = bytes_data(second, &second_size);
    GString *joined = g_string_sized_new(first_size + second_size);

    g_string_append_len(joined, first_data, (gssize)first_size);
    g_string_append_len(joined, second_data, (gssize)second_size);
    return g_string_free_to_bytes(joined);
}

gboolean bytes_are_blank(GBytes *bytes)
{
    gsize size;
    const char *data = bytes_data(bytes, &size);

    for (gsize i = 0; i < size; i++)
        if (!g_ascii_isspace(data[i]))
            return FALSE;
    return TRUE;
}

void bytes_replace(GBytes **slot, GBytes *bytes)
{
    if (*slot)
        g_bytes_unref(*slot);
    *slot = bytes;
}
