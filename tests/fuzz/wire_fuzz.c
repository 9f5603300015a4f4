/*
 * Any bytes cross the control socket exactly, on one line, and any line is a message or an error.
 */
#include "fs/control/wire.h"
#include "fuzz.h"

static json_t *send_and_receive(const json_t *message)
{
    g_autoptr(GString) line = wire_encode(message);
    json_t *received = wire_decode(line->str, line->len, NULL);

    g_assert_true(strchr(line->str, '\n') == line->str + line->len - 1);
    g_assert_true(json_equal(received, message));
    return received;
}

static void check_as_payload(GBytes *input)
{
    g_autofree char *text = bytes_to_text(input);
    g_autoptr(json_t) message =
        json_pack("{s:o, s:o}", "bytes", wire_from_bytes(input), "text", wire_from_text(text));
    g_autoptr(json_t) received = send_and_receive(message);
    g_autoptr(GBytes) bytes = wire_get_bytes(received, "bytes");

    fuzz_assert_equal(bytes, input);
}

static void check_as_line(GBytes *input)
{
    gsize size;
    const char *line = bytes_data(input, &size);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) message = wire_decode(line, size, &error);

    g_assert_true(!message != !error);
    if (!message)
        return;

    g_autoptr(json_t) received = send_and_receive(message);
    g_autofree char *path = wire_get_string(received, "path");
    gboolean succeeded = wire_check(received, &error);

    g_assert_true(!path == !json_is_string(json_object_get(received, "path")));
    g_assert_true(succeeded == !error);
}

void fuzz_one(GBytes *input)
{
    check_as_payload(input);
    check_as_line(input);
}
