/* Whatever a topic's frontmatter holds, its summary is printable, and a BOM does not change it. */
#include "fs/memory/format/topic.h"
#include "fuzz.h"
#include "store/text/frontmatter.h"
#include "store/text/lines.h"
#include "store/text/utf8.h"

static void check_span(GBytes *input)
{
    g_autoptr(GArray) lines = lines_split(input);
    struct frontmatter_span span = frontmatter_find(lines);

    g_assert_cmpuint(span.end, <=, lines->len);
    g_assert_true(span.end == 0 ? span.first == 0 : span.first + 2 <= span.end);
}

static void check_mark(GBytes *input, const struct topic_summary *expected)
{
    g_autoptr(GBytes) mark = bytes_from_text("\xef\xbb\xbf");
    g_autoptr(GBytes) text = text_decode(input, NULL);
    g_autoptr(GBytes) marked = bytes_join(mark, text);
    struct topic_summary summary;

    topic_summarize(&summary, "topic.md", marked);
    g_assert_cmpstr(summary.name, ==, expected->name);
    g_assert_cmpstr(summary.description, ==, expected->description);
    g_assert_cmpstr(summary.type, ==, expected->type);
    g_assert_cmpint(summary.pinned, ==, expected->pinned);
    topic_summary_clear(&summary);
}

void fuzz_one(GBytes *input)
{
    struct topic_summary summary;

    topic_summarize(&summary, "topic.md", input);
    fuzz_assert_printable(summary.name, "");
    fuzz_assert_printable(summary.description, "");
    fuzz_assert_printable(summary.type, "");
    check_mark(input, &summary);
    check_span(input);
    topic_summary_clear(&summary);
}
